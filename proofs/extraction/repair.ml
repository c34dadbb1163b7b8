(* The rule on precomputed matrices, as in svmref's verify/psd/shift.py. A certificate is about the
   repaired matrix (K + Kᵀ)/2 + shift·I. A large repair makes any matrix a kernel, and a true claim
   about it misleading. The theorems hold with or without this file, which can only reject. *)

let of_proved = Reader.rational
let largest values = Array.fold_left Q.max values.(0) values
let least values = Array.fold_left Q.min values.(0) values
let filter holds values = Array.of_list (List.filter holds (Array.to_list values))
let is_positive q = Q.sign q > 0
let diagonal_of k = Array.mapi (fun i row -> row.(i)) k

(* ---- How the entries were rounded ---- *)

let double = Q.div_2exp Q.one 52
let single = Q.div_2exp Q.one 23
let is_double q = Q.equal (Q.of_float (Q.to_float q)) q
let significant_bits q = Z.numbits (Q.num q) - Z.trailing_zeros (Q.num q)

(* The fewest decimal digits that give this double back. *)
let decimal_digits q =
  let x = Q.to_float q in
  let rec from n = if float_of_string (Printf.sprintf "%.*g" n x) = x then n else from (n + 1) in
  from 1

(* The coarsest machine epsilon that the entries bear out: float32, or 6 to 14 printed digits. *)
let stored_epsilon k =
  let entries = filter (fun q -> Q.sign q <> 0) (Array.concat (Array.to_list k)) in
  let most measure = Array.fold_left (fun found q -> max found (measure q)) 0 in
  let within low high n = low <= n && n <= high in
  if not (Array.for_all is_double entries) then double
  else if within 22 24 (most significant_bits entries) then single
  else if Array.for_all (fun q -> Z.equal (Q.den q) Z.one) entries then double
  else
    let stride = 1 + (Array.length entries / 1000) in
    let sample = Array.init (1 + ((Array.length entries - 1) / stride)) (fun i -> i * stride) in
    let digits = most (fun i -> decimal_digits entries.(i)) sample in
    if within 6 14 digits then Q.min single (Q.of_float (10. ** float (1 - digits))) else double

(* ---- What rounding explains ---- *)

(* 64·n machine epsilons, and never more than 1/16. *)
let relative_limit k epsilon =
  Q.min (Q.mul (Q.of_int (64 * Array.length k)) epsilon) (Q.of_ints 1 16)

(* That share of each diagonal entry, or of their median where that is larger. *)
let row_limits k =
  let sizes = Array.map Q.abs (diagonal_of k) and share = relative_limit k (stored_epsilon k) in
  let sorted = filter is_positive sizes in
  Array.sort Q.compare sorted;
  let median = if sorted = [||] then Q.zero else sorted.((Array.length sorted - 1) / 2) in
  Array.map (fun size -> Q.mul share (Q.max size median)) sizes

(* (K_ij − K_ji)² ≤ l_i·l_j for all i and j. *)
let is_nearly_symmetric k limits =
  let rows = Array.init (Array.length k) Fun.id in
  let is_near i j =
    let difference = Q.sub k.(i).(j) k.(j).(i) in
    Q.leq (Q.mul difference difference) (Q.mul limits.(i) limits.(j))
  in
  Array.for_all (fun i -> Array.for_all (is_near i) rows) rows

let is_psd_after_adding diagonal k =
  let entry i j value = Hints.to_proved (if i = j then Q.add value diagonal.(i) else value) in
  let row i values = Array.to_list (Array.mapi (entry i) values) in
  let kernel = Proved.Precomputed (Array.to_list (Array.mapi row k), Reader.zero) in
  Proved.legal (Hints.for_kernel kernel) kernel

(* A sixteenth of the shift would do, even with twice the room that Python's Cholesky sets aside. *)
let is_needless k shift =
  let room = Q.mul (Q.of_int (16 * (Array.length k + 2))) double and part = Q.div_2exp shift 4 in
  let added entry = Q.(part - (room * (entry + part))) in
  is_psd_after_adding (Array.map added (diagonal_of k)) k

(* Within every row's limit. Or else the limits make K PSD, and float32 would explain the shift in
   every row or the larger rows need it. *)
let is_rounding k limits shift =
  let positive = filter is_positive (diagonal_of k) in
  let float32_explains () =
    positive <> [||] && Q.leq shift (Q.mul (relative_limit k single) (least positive))
  in
  Q.leq shift (least limits)
  || (float32_explains () || (Q.leq shift (largest limits) && not (is_needless k shift)))
     && is_psd_after_adding limits k

(* ---- What the repair does to the scores ---- *)

let material_effect = 1e-2
let hard_effect = 1e-3

(* The kernel's value where the matrix has this entry. *)
let rec applied (kernel : Proved.expression) entry =
  match kernel with
  | Sum (a, b) -> Q.add (applied a entry) (applied b entry)
  | Product (a, b) -> Q.mul (applied a entry) (applied b entry)
  | Scaled (factor, a) -> Q.mul (of_proved factor) (applied a entry)
  | Shifted (a, constant) -> Q.add (applied a entry) (of_proved constant)
  | Power (a, exponent) ->
      let base = applied a entry and n = Z.to_int exponent in
      Q.make (Z.pow (Q.num base) n) (Z.pow (Q.den base) n)
  | _ -> entry

let sum = Array.fold_left ( +. ) 0.
let dot u v = sum (Array.map2 ( *. ) u v)

(* Half the distance between the quartiles of the distinct wanted scores: 1 for two classes. With
   only one it is ‖w‖²/Σ|c|, and at least 1 unless the model is divided by its margin. *)
let margin_unit (certificate : Proved.certificate) given c =
  let wanted term =
    let sign = Proved.qterm_sign certificate term and target = Proved.qtarget certificate term in
    Q.to_float (Q.mul (of_proved sign) (of_proved target))
  in
  let scores = List.rev_map wanted (Proved.cert_terms certificate) in
  let scores = Array.of_list (List.sort_uniq Float.compare scores) in
  let n = Array.length scores in
  let mean_margin = dot c (Array.map (dot c) given) /. sum (Array.map abs_float c) in
  if n > 1 then (scores.(n - 1 - (n / 4)) -. scores.(n / 4)) /. 2.
  else if Proved.two_groups certificate.cert_task && scores.(0) = 0. then mean_margin
  else max mean_margin 1.

(* Whether the repair moves a training score by a material share of the margin. Any shift makes the
   hard rows separable, so their effects count together, against a smaller share. *)
let moves_scores (certificate : Proved.certificate) k shift =
  let value = applied certificate.cert_kernel and rows = Array.of_list certificate.cert_rows in
  let change entry = Q.abs (Q.sub (value (Q.add entry shift)) (value entry)) in
  let on_diagonal = Q.to_float (largest (Array.map change (diagonal_of k))) in
  let given = Array.map (Array.map (fun entry -> Q.to_float (value entry))) k in
  let coefficient row = Q.to_float (of_proved (Proved.qcoefficient certificate row)) in
  let c = Array.map coefficient rows in
  let effect_on i own =
    let asymmetry = Array.mapi (fun j entry -> entry -. given.(j).(i)) given.(i) in
    (on_diagonal *. abs_float own) +. abs_float (dot asymmetry c)
  in
  let if_hard (row : Proved.row) own = if row.row_cost = None then abs_float own else 0. in
  let on_hard_rows = on_diagonal *. sum (Array.map2 if_hard rows c) in
  let on_a_score = Array.fold_left Float.max 0. (Array.mapi effect_on c) in
  let share = Float.max (on_a_score /. material_effect) (on_hard_rows /. hard_effect) in
  share <> 0. && not (share <= margin_unit certificate given c)

(* Why the certificate is not about the matrix as given, if it is not. *)
let objection (certificate : Proved.certificate) (claim : Reader.claim) =
  match Reader.precomputed certificate.cert_kernel with
  | None -> None
  | Some (matrix, shift) ->
      let row values = Array.map of_proved (Array.of_list values) in
      let k = Array.map row (Array.of_list matrix) and shift = of_proved shift in
      let limits = row_limits k and is_symmetric = is_nearly_symmetric k in
      if Q.sign shift = 0 && is_symmetric (Array.map (fun _ -> Q.zero) k) then None
      else if not (is_symmetric limits) then
        Some "the matrix is not symmetric, by more than rounding"
      else if not (is_rounding k limits shift) then Some "the shift is more than rounding"
      else if claim <> Not_separable && moves_scores certificate k shift then
        Some "the answer may hold only because of the shift"
      else None
