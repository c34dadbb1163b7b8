(* The command: run the proved checker on each file, and say what it found. *)

(* In rising order of precedence, when several files are checked. *)
type outcome = Accepted | Inconclusive | Rejected | Unreadable

let word = function
  | Accepted -> "accepted"
  | Inconclusive -> "inconclusive"
  | Rejected -> "rejected"
  | Unreadable -> "bad input"

let exit_code = function Accepted -> 0 | Rejected -> 1 | Unreadable -> 2 | Inconclusive -> 3

(* A regression has two terms for each of its n rows, so term n + i is the second of row i. *)
let name_of_term (certificate : Proved.certificate) k =
  let second, row = Z.div_rem k (Z.of_int (List.length certificate.cert_rows)) in
  "row " ^ Z.to_string row ^ if Z.sign second > 0 then " (its second term)" else ""

let explain (certificate : Proved.certificate) : Proved.fault -> outcome * string = function
  | MalformedRow i ->
      ( Unreadable,
        "row " ^ Z.to_string i ^ " has a negative C, an infinite one outside classification, "
        ^ "or indices out of order or range" )
  | MalformedProblem -> (Unreadable, "epsilon is negative")
  | MalformedWeights -> (Unreadable, "w has more entries than X has columns")
  | IllegalKernel -> (Rejected, "the kernel has a negative constant, or its matrix is not PSD")
  | NotRational -> (Rejected, "a Gaussian kernel cannot be evaluated exactly")
  | MultiplierOutOfRange k ->
      (Rejected, "the multiplier of " ^ name_of_term certificate k ^ " is out of range")
  | Unbalanced -> (
      match certificate.cert_task with
      | Classification -> (Rejected, "the two classes' multipliers do not have the same total")
      | Regression _ -> (Rejected, "the two sides' multipliers do not have the same total")
      | _ -> (Rejected, "the multipliers do not have the total that nu requires"))
  | WrongBias -> (Rejected, "b is not what this kind of bias requires")
  | KktBroken k -> (Rejected, name_of_term certificate k ^ " breaks its KKT condition")
  | WrongObjective -> (Rejected, "the claimed objective is not exactly the optimum")
  | LowerEndNotShown -> (Rejected, "the claimed lower end is above the dual objective")
  | UpperEndNotShown -> (Rejected, "the model does not reach the claimed upper end")
  | WeightsNotNormalised -> (Rejected, "the weights do not sum to 1")
  | ClassesDoNotMeet -> (Rejected, "the weighted classes do not meet")
  | TooCoarse -> (Inconclusive, "the claim is too close to tell, with the Gaussians enclosed")

let show q = Printf.sprintf "%.17g" (Q.to_float (Reader.rational q))

let established (certificate : Proved.certificate) (claim : Reader.claim) =
  let statement =
    match claim with
    | Optimum { lo; model; _ } ->
        (if model.own_weights = None then "alpha and b" else "alpha, w and b")
        ^ " are optimal; the objective is about " ^ show lo
    | Enclosure ({ lo; hi; _ }, _) ->
        "the optimum lies between about " ^ show lo ^ " and " ^ show hi
    | Not_separable -> "the rows with C = inf are not separable"
  in
  match Reader.precomputed certificate.cert_kernel with
  | Some (_, shift) when Z.sign shift.qnum > 0 ->
      statement ^ ", with the matrix's diagonal shifted by about " ^ show shift
  | _ -> statement

let run (certificate : Proved.certificate) : Reader.claim -> Proved.fault option =
  let hint = Hints.for_kernel certificate.cert_kernel in
  function
  | Optimum { model; lo; hi } -> Proved.check_optimum certificate hint Z.zero model lo hi
  | Enclosure ({ model; lo; hi }, claimed_bits) ->
      Hints.refined ~claimed_bits (fun bits ->
          Proved.check_enclosure certificate hint bits (Hints.stretch certificate) model lo hi)
  | Not_separable ->
      Hints.refined ~claimed_bits:Reader.float_bits (Proved.check_overlap certificate hint)

let read path =
  let channel = open_in_bin path in
  Fun.protect ~finally:(fun () -> close_in channel) (fun () -> Json.read channel)

(* Version 1 with a rational kernel has exit code 3 for an upper end that is not confirmed. *)
let leaves_upper_end_open json (certificate : Proved.certificate) =
  Reader.version json = 1 && Proved.is_rational certificate.cert_kernel

let judge path =
  try
    let json = read path in
    let certificate, claim = Reader.read json in
    match Repair.objection certificate claim with
    | Some reason -> (Rejected, reason)
    | None -> (
        match run certificate claim with
        | None -> (Accepted, established certificate claim)
        | Some UpperEndNotShown when leaves_upper_end_open json certificate ->
            (Inconclusive, "no multiple of (w, b) was found that shows the upper end")
        | Some fault -> explain certificate fault)
  with
  | Json.Bad_input reason | Sys_error reason -> (Unreadable, reason)
  | Reader.Out_of_scope reason -> (Inconclusive, reason)
  | Stack_overflow | Out_of_memory -> (Inconclusive, "the certificate is too large")

let report worst path =
  let outcome, reason = judge path in
  Printf.printf "%s: %s: %s\n%!" path (word outcome) reason;
  max worst outcome

let () =
  match List.tl (Array.to_list Sys.argv) with
  | [] -> prerr_endline "usage: recheck CERTIFICATE..."; exit 2
  | paths -> exit (exit_code (List.fold_left report Accepted paths))
