(* Searches that help the proved checker. Not trusted: the theorems hold for every hint, so a wrong
   one can only make a true certificate go unconfirmed. *)

let of_proved = Reader.rational
let to_proved q = { Proved.qnum = Q.num q; qden = Q.den q }

let none = { Proved.pivots = []; factor_rows = [] }

let factorisation pivots rows =
  let convert values = Array.to_list (Array.map to_proved values) in
  { Proved.pivots = convert pivots; factor_rows = Array.to_list (Array.map convert rows) }

(* (M + Mᵀ)/2 + shift·I. *)
let symmetrised matrix shift =
  let m = Array.of_list (List.map (fun row -> Array.map of_proved (Array.of_list row)) matrix) in
  let entry i j value =
    Q.((value + m.(j).(i)) / of_int 2 + if Int.equal i j then of_proved shift else zero)
  in
  Array.mapi (fun i -> Array.mapi (entry i)) m

let lower_triangle n zero = Array.init n (fun i -> Array.make (i + 1) zero)

(* Cholesky in fixed point, of the matrix less 2⁻¹⁰⁰ of its largest diagonal entry. What was taken
   off the diagonal then dominates the rounding errors. Fails on a singular matrix. *)
let rounded_cholesky m =
  let n = Array.length m in
  let largest = Array.fold_left Q.max Q.zero (Array.mapi (fun i row -> row.(i)) m) in
  let unit = Q.div_2exp largest 320 and reserve = Z.shift_left Z.one 220 in
  let l = lower_triangle n Z.zero in
  try
    if Q.sign largest = 0 then raise Exit;
    for i = 0 to n - 1 do
      for j = 0 to i do
        let rest = ref (Q.to_bigint (Q.div m.(i).(j) unit)) in
        for k = 0 to j - 1 do rest := Z.sub !rest (Z.mul l.(i).(k) l.(j).(k)) done;
        if j < i then l.(i).(j) <- Z.div !rest l.(j).(j)
        else if Z.gt !rest reserve then l.(i).(i) <- Z.sqrt (Z.sub !rest reserve)
        else raise Exit
      done
    done;
    Some (factorisation (Array.make n unit) (Array.map (Array.map Q.of_bigint) l))
  with Exit -> None

(* Exact elimination, which succeeds on every PSD matrix. Columns with a zero pivot are left out. *)
let exact_elimination m =
  let n = Array.length m and rest = Array.map Array.copy m and columns = ref [] in
  try
    for k = 0 to n - 1 do
      let pivot = rest.(k).(k) in
      if Q.sign pivot < 0 then raise Exit;
      if Q.sign pivot > 0 then (
        let column = Array.init n (fun i -> if i < k then Q.zero else Q.div rest.(i).(k) pivot) in
        columns := (pivot, column) :: !columns;
        for i = k + 1 to n - 1 do
          for j = k + 1 to i do
            rest.(i).(j) <- Q.sub rest.(i).(j) (Q.mul rest.(i).(k) column.(j))
          done
        done)
    done;
    let columns = Array.of_list (List.rev !columns) in
    let row i = Array.map (fun (_, column) -> column.(i)) columns in
    factorisation (Array.map fst columns) (Array.init n row)
  with Exit -> none

let for_kernel kernel =
  match Reader.precomputed kernel with
  | None -> none
  | Some (matrix, shift) -> (
      let m = symmetrised matrix shift in
      match rounded_cholesky m with Some found -> found | None -> exact_elimination m)

(* The root of a rising function, to 160 bits, or [low] if the root is not above that. *)
let root_above low f =
  let rec bracket high tries =
    if tries = 0 || Q.sign (f high) >= 0 then high else bracket (Q.mul_2exp high 1) (tries - 1)
  in
  let rec bisect low high tries =
    let middle = Q.div_2exp (Q.add low high) 1 in
    if tries = 0 then middle
    else if Q.sign (f middle) >= 0 then bisect low middle (tries - 1)
    else bisect middle high (tries - 1)
  in
  if Q.sign (f low) >= 0 then low else bisect low (bracket low 64) 160

(* Factors s ≥ 1 for the primal point s·(w, b). The objective is convex in s, so the best is the
   least feasible one, a root of the slope, or the kink 1/m next to that root. *)
let stretches (certificate : Proved.certificate) b scored =
  let rows = List.map (fun entry -> (fst entry, of_proved (Proved.qmargin b entry))) scored in
  let lift s ((row : Proved.row), m) =
    if row.row_cost = None && Q.sign m > 0 then Q.max s (Q.inv m) else s
  in
  let feasible = List.fold_left lift Q.one rows in
  let total term = List.fold_left (fun sum (row, m) -> Q.add sum (term row m)) Q.zero rows in
  let length = total (fun row m -> Q.mul (of_proved row.row_multiplier) m) in
  let relief s (row : Proved.row) m =
    let slack = Q.sub Q.one (Q.mul s m) in
    match (row.row_cost, certificate.cert_loss) with
    | Some cost, Hinge when Q.sign slack > 0 -> Q.mul (of_proved cost) m
    | Some cost, SquaredHinge when Q.sign slack > 0 -> Q.(of_int 2 * of_proved cost * m * slack)
    | _ -> Q.zero
  in
  let root = root_above feasible (fun s -> Q.sub (Q.mul s length) (total (relief s))) in
  let nearer best (_, m) =
    let distance s = Q.abs (Q.sub s root) in
    if Q.sign m > 0 && Q.lt (distance (Q.inv m)) (distance best) then Q.inv m else best
  in
  List.map to_proved [ feasible; root; List.fold_left nearer feasible rows ]
