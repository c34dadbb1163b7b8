(* A strict reader for the JSON that certificates use. Trusted.

   Numbers are integers; a certificate keeps all others in strings. Keys may not repeat. *)

type t =
  | Integer of Z.t
  | Text of string
  | Array of t list
  | Object of (string * t) list

exception Bad_input of string

let refuse format = Printf.ksprintf (fun message -> raise (Bad_input message)) format

let max_depth = 300

(* Text is kept as UTF-8. An unpaired surrogate is encoded like any other code point. *)
let add_code_point buffer code =
  let byte value = Buffer.add_char buffer (Char.chr value) in
  let tail shift = byte (0x80 lor ((code lsr shift) land 0x3F)) in
  if code < 0x80 then byte code
  else if code < 0x800 then (byte (0xC0 lor (code lsr 6)); tail 0)
  else if code < 0x10000 then (byte (0xE0 lor (code lsr 12)); tail 6; tail 0)
  else (byte (0xF0 lor (code lsr 18)); tail 12; tail 6; tail 0)

let code_points text =
  let byte i = if i < String.length text then Char.code text.[i] else 0 in
  let rec decode i found =
    if i = String.length text then List.rev found
    else
      let lead = byte i in
      let tails, bits, least =
        if lead < 0x80 then (0, lead, 0)
        else if lead lsr 5 = 0b110 then (1, lead land 0x1F, 0x80)
        else if lead lsr 4 = 0b1110 then (2, lead land 0x0F, 0x800)
        else if lead lsr 3 = 0b11110 then (3, lead land 0x07, 0x10000)
        else refuse "a string is not UTF-8"
      in
      let code = ref bits in
      for k = 1 to tails do
        if byte (i + k) lsr 6 <> 0b10 then refuse "a string is not UTF-8";
        code := (!code lsl 6) lor (byte (i + k) land 0x3F)
      done;
      if !code < least || !code > 0x10FFFF then refuse "a string is not UTF-8";
      decode (i + tails + 1) (!code :: found)
  in
  decode 0 []

type cursor = { source : string; mutable at : int }

let expected cursor what = refuse "byte %d: not valid JSON: expected %s" cursor.at what

let peek cursor =
  if cursor.at < String.length cursor.source then cursor.source.[cursor.at] else '\000'

let advance cursor = cursor.at <- cursor.at + 1

let take cursor letter = peek cursor = letter && (advance cursor; true)

let skip_space cursor = while String.contains " \t\r\n" (peek cursor) do advance cursor done

let symbol cursor letter = skip_space cursor; take cursor letter

let integer cursor =
  let start = cursor.at in
  ignore (take cursor '-');
  let is_digit () = '0' <= peek cursor && peek cursor <= '9' in
  if not (is_digit ()) then expected cursor "a string, an integer, a list or an object";
  if not (take cursor '0') then while is_digit () do advance cursor done;
  Z.of_string (String.sub cursor.source start (cursor.at - start))

let four_hex_digits cursor =
  let code = ref 0 in
  for _ = 1 to 4 do
    match String.index_opt "0123456789abcdef" (Char.lowercase_ascii (peek cursor)) with
    | Some digit -> code := (16 * !code) + digit; advance cursor
    | None -> expected cursor "a hexadecimal digit"
  done;
  !code

(* After a backslash and a u. A high surrogate joins a low one that follows it. *)
let unicode_escape cursor =
  let code = four_hex_digits cursor in
  let after = cursor.at in
  let is_high = code lsr 10 = 0x36 in
  let next = if is_high && take cursor '\\' && take cursor 'u' then four_hex_digits cursor else 0 in
  if next lsr 10 = 0x37 then 0x10000 + ((code land 0x3FF) lsl 10) + (next land 0x3FF)
  else (cursor.at <- after; code)

let escape cursor =
  if take cursor 'u' then unicode_escape cursor
  else
    match String.index_opt "\"\\/bfnrt" (peek cursor) with
    | Some index -> advance cursor; Char.code "\"\\/\b\012\n\r\t".[index]
    | None -> expected cursor "an escape"

let text cursor =
  if not (symbol cursor '"') then expected cursor "a string";
  let buffer = Buffer.create 16 in
  while not (take cursor '"') do
    if peek cursor < ' ' then expected cursor "the end of the string"
    else if take cursor '\\' then add_code_point buffer (escape cursor)
    else (Buffer.add_char buffer (peek cursor); advance cursor)
  done;
  Buffer.contents buffer

let sequence cursor closing item =
  let rec more found =
    let found = item () :: found in
    if symbol cursor ',' then more found
    else if symbol cursor closing then List.rev found
    else expected cursor (Printf.sprintf "',' or '%c'" closing)
  in
  if symbol cursor closing then [] else more []

let rec value cursor depth =
  if depth > max_depth then refuse "the JSON is nested deeper than the limit of %d" max_depth;
  if symbol cursor '[' then Array (sequence cursor ']' (fun () -> value cursor (depth + 1)))
  else if symbol cursor '{' then members cursor depth
  else if peek cursor = '"' then Text (text cursor)
  else Integer (integer cursor)

and members cursor depth =
  let member () =
    let key = text cursor in
    if not (symbol cursor ':') then expected cursor "':'";
    (key, value cursor (depth + 1))
  in
  let found = sequence cursor '}' member in
  if List.length (List.sort_uniq compare (List.rev_map fst found)) < List.length found then
    refuse "byte %d: a key occurs twice in one object" cursor.at;
  Object found

let parse source =
  let byte_order_mark = String.length source >= 3 && String.sub source 0 3 = "\xEF\xBB\xBF" in
  let cursor = { source; at = (if byte_order_mark then 3 else 0) } in
  let root = value cursor 0 in
  skip_space cursor;
  if cursor.at < String.length source then expected cursor "the end of the file";
  root

let max_bytes = 1 lsl 30

let read channel =
  let buffer = Buffer.create 65536 in
  (try
     while Buffer.length buffer <= max_bytes do Buffer.add_channel buffer channel 65536 done;
     refuse "the file is larger than the limit of %d bytes" max_bytes
   with End_of_file -> ());
  parse (Buffer.contents buffer)
