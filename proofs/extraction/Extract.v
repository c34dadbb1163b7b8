(** * From Coq to OCaml

    Everything in this file is trusted. Coq's integers become Zarith's, by the standard library's
    own tables and the three lines below. *)

From Coq Require Import Extraction ExtrOcamlBasic ExtrOcamlNatBigInt ExtrOcamlZBigInt.
From Svmref Require Import Soundness Executable ErrorBounds.

Extract Constant Z.gcd => "Big_int_Z.gcd_big_int".
Extract Constant Z.of_nat => "(fun n -> n)".
Extract Constant Nat.eq_dec => "Big_int_Z.eq_big_int".

Extraction "proved.ml"
  check_optimum check_enclosure check_tolerance check_overlap qtarget
  mistakes after primal_program dual_program
  max_roundings max_terms least_slack least_tiny least_gamma.
