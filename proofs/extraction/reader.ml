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

let is_positive node =
  let label = integer node ~least:(-1) ~most:1 in
  if Z.sign label = 0 then refuse node "a label must be 1 or -1";
  Z.sign label > 0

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
  let vector i entries = { Proved.entries; symbols = []; position = Z.of_int i } in
  let discrete i symbols = { Proved.entries = []; symbols; position = Z.of_int i } in
  match layout with
  | Dense ->
      let values = dense_rows table in
      let indexed row = Array.to_list (Array.mapi (fun j value -> (Z.of_int j, value)) row) in
      (Z.of_int (Array.length values.(0)), Array.mapi (fun i row -> vector i (indexed row)) values)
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
  | "gaussian" -> raise (Out_of_scope "the Gaussian kernel's values are not rational")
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

(* ---- Certificates ---- *)

let one_a_row n read node =
  let values = Array.map read (items node) in
  if Array.length values <> n then
    refuse node "it has %d values for %d rows" (Array.length values) n;
  values

let certificate problem multipliers : Proved.certificate =
  allow_keys problem [ "kernel"; "bias"; "loss"; "C"; "y"; "shift"; "X" ];
  let cert_columns, inputs = inputs (problem / "X") in
  let n = Array.length inputs in
  let labels = one_a_row n is_positive (problem / "y") in
  let values = one_a_row n number multipliers in
  let costs =
    match (problem / "C").json with
    | Json.Array _ -> one_a_row n number_or_infinity (problem / "C")
    | _ -> Array.make n (number_or_infinity (problem / "C"))
  in
  let row i row_input =
    { Proved.row_input; row_positive = labels.(i); row_cost = costs.(i);
      row_multiplier = values.(i) }
  in
  {
    cert_rows = Array.to_list (Array.mapi row inputs);
    cert_columns;
    cert_kernel = kernel problem;
    cert_bias =
      choice (problem / "bias")
        Proved.[ ("free", Free); ("none", NoBias); ("penalized", Penalized) ];
    cert_loss =
      choice (problem / "loss") Proved.[ ("hinge", Hinge); ("squared_hinge", SquaredHinge) ];
  }

type values = { b : Proved.q; lo : Proved.q; hi : Proved.q }
type claim = Optimum of values | Enclosure of values | Not_separable

let optimum_claim file =
  let arithmetic = file / "arithmetic" and objective = file / "objective" in
  let is_exact = choice arithmetic [ ("exact", true); ("floats", false); ("balls", false) ] in
  allow_keys objective [ "lo"; "hi" ];
  if (objective / "hi").json = Json.Text "inf" then
    raise (Out_of_scope "the claimed objective has no upper end");
  let values =
    { b = number (file / "b"); lo = number (objective / "lo"); hi = number (objective / "hi") } in
  if is_exact then Optimum values else Enclosure values

let read json =
  let file = root json and common = [ "format"; "version"; "claim"; "problem" ] in
  choice (file / "format") [ ("svmref-certificate", ()) ];
  if (file / "version").json <> Json.Integer Z.one then
    refuse (file / "version") "only 1 can be read";
  if choice (file / "claim") [ ("optimum", true); ("not_separable", false) ] then (
    let bits = if text (file / "arithmetic") = "balls" then [ "bits" ] else [] in
    allow_keys file (common @ bits @ [ "arithmetic"; "alpha"; "b"; "objective" ]);
    (certificate (file / "problem") (file / "alpha"), optimum_claim file))
  else (
    allow_keys file ("weights" :: common);
    (certificate (file / "problem") (file / "weights"), Not_separable))
