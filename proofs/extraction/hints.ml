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

(* The last of the sorted [points] at which [holds] is true. It is true at the first. *)
let last_where holds points =
  let rec search low high =
    let middle = (low + high) / 2 in
    if middle = low then low
    else if holds points.(middle) then search middle high
    else search low middle
  in
  search 0 (Array.length points)

(* The best factor s ≥ 0 for the primal point s·(w, b). The objective is convex in s, and quadratic
   between the kinks where a term reaches its target. So find the last kink where it still falls. *)
let stretch (certificate : Proved.certificate) (ray : Proved.ray) =
  let term (((row : Proved.row), _ as k), margin) =
    (Option.map of_proved row.row_cost, of_proved (Proved.qtarget certificate k), of_proved margin)
  in
  let terms = List.rev_map term ray.ray_margins in
  let kink (_, target, margin) = if Q.sign margin = 0 then Q.zero else Q.div target margin in
  let lift s ((cost, _, _) as term) = if cost = None then Q.max s (kink term) else s in
  let least = List.fold_left lift Q.zero terms in
  let later = List.filter (Q.lt least) (List.rev_map kink terms) in
  let kinks = Array.of_list (least :: List.sort_uniq Q.compare later) in
  (* Just past s, the objective's slope is a·s + b. *)
  let slope_after s =
    let add (a, b) (cost, target, margin) =
      let slack = Q.sign (Q.sub target (Q.mul s margin)) in
      let pays = slack > 0 || (slack = 0 && Q.sign margin < 0) in
      match (cost, certificate.cert_loss) with
      | Some c, Hinge when pays -> Q.(a, b - (c * margin))
      | Some c, SquaredHinge when pays ->
          let rate = Q.(of_int 2 * c * margin) in
          Q.(a + (rate * margin), b - (rate * target))
      | _ -> (a, b)
    in
    List.fold_left add (of_proved ray.ray_length, of_proved ray.ray_charge) terms
  in
  let falls s = match slope_after s with a, b -> Q.sign Q.((a * s) + b) < 0 in
  if not (falls least) then to_proved least
  else
    let i = last_where falls kinks in
    let a, b = slope_after kinks.(i) in
    let next = if i + 1 < Array.length kinks then kinks.(i + 1) else Q.inf in
    let best = if Q.sign a > 0 then Q.min next (Q.div (Q.neg b) a) else next in
    to_proved (if Q.is_real best then best else kinks.(i))

(* Run a check with ever finer balls around the Gaussians, until they are fine enough to tell or
   have four times the bits of the arithmetic that made the claim. *)
let refined ~claimed_bits check =
  let rec attempt bits =
    match check (Z.of_int bits) with
    | Some Proved.TooCoarse when bits < 4 * claimed_bits -> attempt (2 * bits)
    | answer -> answer
  in
  attempt 96
