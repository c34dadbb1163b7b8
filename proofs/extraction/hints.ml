(* Searches that help the proved checker. Not trusted: the theorems hold for every hint, so a wrong
   one can only make a true certificate go unconfirmed. *)

let of_proved (q : Proved.q) = Q.make q.qnum q.qden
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
          for j = k + 1 to i do rest.(i).(j) <- Q.sub rest.(i).(j) (Q.mul rest.(i).(k) column.(j)) done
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

(* Factors s for the primal point s·(w, b): 1, the least that lifts to 1 every margin that should
   be there, and a little more, as a checker in floats would have chosen. *)
let stretches (certificate : Proved.certificate) b scored =
  let should_reach_one ((row : Proved.row), _) =
    match row.row_cost with
    | None -> true
    | Some cost -> certificate.cert_loss = Proved.Hinge && Proved.qlt row.row_multiplier cost
  in
  let lower least entry = Q.min least (of_proved (Proved.qmargin b entry)) in
  let least = List.fold_left lower Q.one (List.filter should_reach_one scored) in
  let further bits = Q.div (Q.add Q.one (Q.div_2exp Q.one bits)) least in
  let lifting = if Q.sign least > 0 then Q.inv least :: List.init 24 (fun k -> further (50 - k)) else [] in
  List.map to_proved (Q.one :: lifting)
