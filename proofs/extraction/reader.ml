(* From a certificate file to the values that the proved checker takes. Trusted: the theorems
   speak of the problem that this file builds. *)

exception Out_of_scope of string

(* A value, and the path to it for messages. *)
type node = { json : Json.t; path : string Lazy.t }

let root json = { json; path = lazy "the file" }

let refuse node format =
  Printf.ksprintf (fun reason -> Json.refuse "%s: %s" (Lazy.force node.path) reason) format

let members node =
  match node.json with Json.Object found -> found | _ -> refuse node "expected an object"

let ( / ) node key =
  match List.assoc_opt key (members node) with
  | Some json -> { json; path = lazy key }
  | None -> refuse node "the key %S is missing" key

let allow_keys node keys =
  List.iter
    (fun (key, _) -> if not (List.mem key keys) then refuse node "unknown key %S" key)
    (members node)

let items node =
  let item i json = { json; path = lazy (Printf.sprintf "%s[%d]" (Lazy.force node.path) i) } in
  match node.json with
  | Json.Array found -> Array.mapi item (Array.of_list found)
  | _ -> refuse node "expected a list"

let list_of read node = Array.to_list (Array.map read (items node))

let text node = match node.json with Json.Text found -> found | _ -> refuse node "expected a string"

let choice node options =
  match List.assoc_opt (text node) options with
  | Some found -> found
  | None -> refuse node "expected one of %s" (String.concat ", " (List.map fst options))

let integer node ~least ~most =
  match node.json with
  | Json.Integer n when Z.leq (Z.of_int least) n && Z.leq n (Z.of_int most) -> n
  | _ -> refuse node "expected an integer from %d to %d" least most

let max_digits = 400_000

(* "p" or "p/q" with q > 0. Extraction relies on every denominator being positive. *)
let number node =
  let whole = text node in
  if String.length whole > max_digits then refuse node "more than %d digits" max_digits;
  let natural digits =
    let is_digit letter = '0' <= letter && letter <= '9' in
    if digits = "" || not (String.for_all is_digit digits) then
      refuse node "expected \"p\" or \"p/q\"";
    Z.of_string_base 10 digits
  in
  let signed digits =
    if digits <> "" && digits.[0] = '-' then
      Z.neg (natural (String.sub digits 1 (String.length digits - 1)))
    else natural digits
  in
  match String.split_on_char '/' whole with
  | [ p ] -> { Proved.qnum = signed p; qden = Z.one }
  | [ p; q ] when Z.sign (natural q) > 0 -> { Proved.qnum = signed p; qden = natural q }
  | _ -> refuse node "expected \"p\" or \"p/q\" with q > 0"

let rational (q : Proved.q) = Q.make q.qnum q.qden

let number_or_infinity node = if node.json = Json.Text "inf" then None else Some (number node)

let of_integer n = { Proved.qnum = n; qden = Z.one }
let zero = of_integer Z.zero

let label node =
  let sign = integer node ~least:(-1) ~most:1 in
  if Z.sign sign = 0 then refuse node "a label must be 1 or -1";
  of_integer sign

let is_positive node = Z.sign (label node).qnum > 0

(* ---- Inputs ---- *)

type layout = Dense | Sparse | Sets | Strings

let layout_of table =
  choice (table / "layout")
    [ ("dense", Dense); ("sparse", Sparse); ("sets", Sets); ("strings", Strings) ]

let dense_rows table =
  let rows = Array.map (fun row -> Array.map number (items row)) (items (table / "rows")) in
  if Array.exists (fun row -> Array.length row <> Array.length rows.(0)) rows then
    refuse (table / "rows") "the rows differ in length";
  rows

let sparse_entry node =
  match items node with
  | [| index; value |] -> (integer index ~least:0 ~most:max_int, number value)
  | _ -> refuse node "expected a pair [index, value]"

(* The entries of a dense vector that are not 0. *)
let nonzero_entries values =
  Array.to_list (Array.mapi (fun j value -> (Z.of_int j, value)) values)
  |> List.filter (fun (_, (value : Proved.q)) -> Z.sign value.qnum <> 0)

let vector i entries = { Proved.entries; symbols = []; position = Z.of_int i }

(* Number the elements of all the sets in the order in which they appear. *)
let set_rows rows =
  let numbers = Hashtbl.create 64 in
  let element node =
    (match node.json with
     | Json.Text _ | Json.Integer _ -> ()
     | _ -> refuse node "expected a string or an integer");
    if not (Hashtbl.mem numbers node.json) then
      Hashtbl.add numbers node.json (Hashtbl.length numbers);
    Z.of_int (Hashtbl.find numbers node.json)
  in
  let set row =
    let elements = list_of element row in
    if List.length (List.sort_uniq Z.compare elements) < List.length elements then
      refuse row "an element occurs twice in one set";
    elements
  in
  Array.map set rows

(* The number of columns, and one input for each row. *)
let inputs table =
  let layout = layout_of table and rows = items (table / "rows") in
  allow_keys table ("layout" :: "rows" :: (if layout = Sparse then [ "columns" ] else []));
  if Array.length rows = 0 then refuse table "there are no rows";
  let discrete i symbols = { Proved.entries = []; symbols; position = Z.of_int i } in
  match layout with
  | Dense ->
      let values = dense_rows table in
      ( Z.of_int (Array.length values.(0)),
        Array.mapi (fun i row -> vector i (nonzero_entries row)) values )
  | Sparse ->
      ( integer (table / "columns") ~least:1 ~most:max_int,
        Array.mapi (fun i row -> vector i (list_of sparse_entry row)) rows )
  | Sets -> (Z.zero, Array.mapi discrete (set_rows rows))
  | Strings ->
      let letters row = List.rev (List.rev_map Z.of_int (Json.code_points (text row))) in
      (Z.zero, Array.mapi (fun i row -> discrete i (letters row)) rows)

(* ---- Kernels ---- *)

let max_degree = 256
let max_parts = 256

let gram_matrix problem =
  let rows = dense_rows (problem / "X") in
  if Array.length rows.(0) <> Array.length rows then
    refuse (problem / "X") "the matrix is not square";
  Array.to_list (Array.map Array.to_list rows)

let rec expression problem node : Proved.expression =
  let fields names = allow_keys node ("type" :: names) in
  let reads layouts =
    if not (List.mem (layout_of (problem / "X")) layouts) then
      refuse node "this kernel does not read this layout of X"
  in
  let part key = expression problem (node / key) and constant key = number (node / key) in
  let degree key = integer (node / key) ~least:1 ~most:max_degree in
  match text (node / "type") with
  | "linear" -> fields []; reads [ Dense; Sparse ]; Linear
  | "polynomial" ->
      fields [ "degree"; "gamma"; "coef0" ];
      reads [ Dense; Sparse ];
      Polynomial (degree "degree", constant "gamma", constant "coef0")
  | "gaussian" -> fields [ "gamma" ]; reads [ Dense; Sparse ]; Gaussian (constant "gamma")
  | "precomputed" ->
      fields []; reads [ Dense ]; Precomputed (gram_matrix problem, number (problem / "shift"))
  | "set_intersection" -> fields []; reads [ Sets ]; SetIntersection
  | "subsets" -> fields []; reads [ Sets ]; Subsets
  | "substrings" ->
      fields [ "length" ];
      reads [ Strings ];
      Substrings (integer (node / "length") ~least:1 ~most:max_int)
  | "sum" -> fields [ "left"; "right" ]; Sum (part "left", part "right")
  | "product" -> fields [ "left"; "right" ]; Product (part "left", part "right")
  | "scaled" -> fields [ "factor"; "kernel" ]; Scaled (constant "factor", part "kernel")
  | "shifted" -> fields [ "kernel"; "constant" ]; Shifted (part "kernel", constant "constant")
  | "power" -> fields [ "kernel"; "exponent" ]; Power (part "kernel", degree "exponent")
  | other -> refuse node "unknown kernel type %S" other

let rec leaves : Proved.expression -> Proved.expression list = function
  | Sum (a, b) | Product (a, b) -> leaves a @ leaves b
  | Scaled (_, a) | Shifted (a, _) | Power (a, _) -> leaves a
  | leaf -> [ leaf ]

let rec total_degree : Proved.expression -> Z.t = function
  | Polynomial (degree, _, _) -> degree
  | Sum (a, b) -> Z.max (total_degree a) (total_degree b)
  | Product (a, b) -> Z.add (total_degree a) (total_degree b)
  | Scaled (_, a) | Shifted (a, _) -> total_degree a
  | Power (a, exponent) -> Z.mul exponent (total_degree a)
  | _ -> Z.one

(* The matrix and the shift, if the kernel is built on a precomputed one. *)
let precomputed kernel =
  leaves kernel
  |> List.find_map (function Proved.Precomputed (m, shift) -> Some (m, shift) | _ -> None)

let kernel problem =
  let node = problem / "kernel" in
  let found = expression problem node in
  if List.length (leaves found) > max_parts then refuse node "more than %d parts" max_parts;
  if Z.gt (total_degree found) (Z.of_int max_degree) then
    refuse node "a degree above %d" max_degree;
  let is_matrix = function Proved.Precomputed _ -> true | _ -> false in
  let matrices, formulas = List.partition is_matrix (leaves found) in
  if matrices <> [] && formulas <> [] then refuse node "X cannot be both a matrix and vectors";
  let shift = Z.sign (number (problem / "shift")).qnum in
  if shift < 0 || (shift > 0 && matrices = []) then
    refuse (problem / "shift") "it must be at least 0, and only a precomputed kernel takes one";
  found

(* ---- Problems ---- *)

let sized n things read node =
  let values = Array.map read (items node) in
  if Array.length values <> n then
    refuse node "it has %d values for %d %s" (Array.length values) n things;
  values

let one_a_row n = sized n "rows"

(* What sets the five formulations apart. One-class has no labels. *)
type formulation = {
  task : Proved.q Proved.task;
  bias : Proved.bias_kind;
  loss : Proved.loss_kind;
  cost_key : string;
  read_label : (node -> Proved.q) option;
  other_keys : string list;
}

let with_loss problem task (linear, squared) read_label keys =
  let biases = Proved.[ ("free", Free); ("none", NoBias); ("penalized", Penalized) ] in
  { task;
    bias = choice (problem / "bias") biases;
    loss = choice (problem / "loss") Proved.[ (linear, Hinge); (squared, SquaredHinge) ];
    cost_key = "C";
    read_label = Some read_label;
    other_keys = "bias" :: "loss" :: "y" :: keys }

let classification problem = with_loss problem Classification ("hinge", "squared_hinge") label []

let regression problem =
  let losses = ("epsilon_insensitive", "squared_epsilon_insensitive") in
  with_loss problem (Regression (number (problem / "epsilon"))) losses number [ "epsilon" ]

let with_nu task cost_key read_label problem =
  let nu = number (problem / "nu") in
  if Z.sign nu.qnum <= 0 || Z.gt nu.qnum nu.qden then
    refuse (problem / "nu") "it must be above 0 and at most 1";
  let other_keys = "nu" :: (if Option.is_some read_label then [ "y" ] else []) in
  { task = task nu; bias = Free; loss = Hinge; cost_key; read_label; other_keys }

(* Version 1 names no formulation: it holds only classification. *)
let formulation ~version problem =
  if version = 1 then classification problem
  else
    let read =
      choice (problem / "formulation")
        [ ("classification", classification);
          ("regression", regression);
          ("one_class", with_nu (fun nu -> OneClass nu) "weights" None);
          ("nu_classification", with_nu (fun nu -> NuClassification nu) "weights" (Some label));
          ("nu_regression", with_nu (fun nu -> NuRegression nu) "C" (Some number)) ]
    in
    let found = read problem in
    { found with other_keys = "formulation" :: found.other_keys }

(* The problem with its multipliers. A regression lists the first terms, then the second ones. *)
let certificate ~version problem multipliers : Proved.certificate =
  let { task; bias; loss; cost_key; read_label; other_keys } = formulation ~version problem in
  allow_keys problem ([ "kernel"; "shift"; "X"; cost_key ] @ other_keys);
  let cert_columns, inputs = inputs (problem / "X") in
  let n = Array.length inputs in
  let labels =
    match read_label with Some read -> one_a_row n read (problem / "y") | None -> Array.make n zero
  in
  let values =
    if Proved.two_sided task then sized (2 * n) "terms" number multipliers
    else Array.append (one_a_row n number multipliers) (Array.make n zero)
  in
  let costs =
    match (problem / cost_key).json with
    | Json.Array _ -> one_a_row n number_or_infinity (problem / cost_key)
    | _ -> Array.make n (number_or_infinity (problem / cost_key))
  in
  let cert_kernel = kernel problem in
  (* Only a matrix is read by position. Without one, rows with equal entries are the same input. *)
  let has_matrix = Option.is_some (precomputed cert_kernel) in
  let row i (input : Proved.input) =
    let row_input = if has_matrix then input else { input with position = Z.zero } in
    { Proved.row_input; row_label = labels.(i); row_cost = costs.(i);
      row_multiplier = values.(i); row_second_multiplier = values.(n + i) }
  in
  { cert_task = task; cert_rows = Array.to_list (Array.mapi row inputs); cert_columns;
    cert_kernel; cert_bias = bias; cert_loss = loss }

(* ---- Claims ---- *)

type values = { model : Proved.model; lo : Proved.q; hi : Proved.q }

(* An enclosure comes with the bits of the arithmetic that made it. *)
type claim = Optimum of values | Enclosure of values * int | Not_separable

let float_bits = 53

let own_weights (certificate : Proved.certificate) node =
  if certificate.cert_kernel <> Linear then refuse node "only the linear kernel can carry it";
  vector 0 (nonzero_entries (sized (Z.to_int certificate.cert_columns) "columns" number node))

let optimum ~version file common =
  let certificate = certificate ~version (file / "problem") (file / "alpha") in
  let arithmetic = text (file / "arithmetic") and objective = file / "objective" in
  let has_spread = Proved.two_groups certificate.cert_task in
  let has_w = version > 1 && List.mem_assoc "w" (members file) in
  let optional = [ ("bits", arithmetic = "balls"); ("spread", has_spread); ("w", has_w) ] in
  let present = List.map fst (List.filter snd optional) in
  allow_keys file (common @ [ "arithmetic"; "alpha"; "b"; "objective" ] @ present);
  allow_keys objective [ "lo"; "hi" ];
  let ball_bits () = Z.to_int (integer (file / "bits") ~least:32 ~most:65_536) in
  let claim =
    choice (file / "arithmetic")
      [ ("exact", fun values -> Optimum values);
        ("floats", fun values -> Enclosure (values, float_bits));
        ("split", fun values -> Enclosure (values, 2 * float_bits));
        ("balls", fun values -> Enclosure (values, ball_bits ())) ]
  in
  if (objective / "hi").json = Json.Text "inf" then
    raise (Out_of_scope "the claimed objective has no upper end");
  let model =
    { Proved.own_weights = (if has_w then Some (own_weights certificate (file / "w")) else None);
      model_bias = number (file / "b");
      model_spread = (if has_spread then number (file / "spread") else zero) }
  in
  (certificate, claim { model; lo = number (objective / "lo"); hi = number (objective / "hi") })

let version json = Z.to_int (integer (root json / "version") ~least:1 ~most:2)

let read json =
  let file = root json and common = [ "format"; "version"; "claim"; "problem" ] in
  choice (file / "format") [ ("svmref-certificate", ()) ];
  let version = version json in
  let claims = ("optimum", true) :: (if version = 1 then [ ("not_separable", false) ] else []) in
  if choice (file / "claim") claims then optimum ~version file common
  else (
    allow_keys file ("weights" :: common);
    (certificate ~version (file / "problem") (file / "weights"), Not_separable))
