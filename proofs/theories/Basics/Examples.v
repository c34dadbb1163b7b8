(** * Examples that meet a theorem's hypotheses

    A theorem whose hypotheses contradict each other is true and says nothing. So every [Theorem]
    named [t] comes with an [Example] named [t_example] of type [satisfiable (@t)]. That type is
    computed from the theorem, not written by hand: from

      forall x y, A x -> B x y -> Conclusion

    it makes

      exists x y, A x /\ B x y /\ True. *)

From Svmref Require Export Sums.

Ltac hypotheses_of statement :=
  lazymatch statement with
  | ?H -> ?Rest =>
      let rest := hypotheses_of Rest in
      lazymatch type of H with
      | Prop => constr:(H /\ rest)
      | _ => constr:(exists _ : H, rest)
      end
  | forall x : ?A, @?Rest x =>
      let y := fresh x in
      constr:(exists y : A,
                 ltac:(let body := eval cbv beta in (Rest y) in
                       let rest := hypotheses_of body in exact rest))
  | _ => constr:(True)
  end.

Notation "'satisfiable' theorem" :=
  ltac:(let statement := type of theorem in
        let statement := eval cbv beta zeta in statement in
        let goal := hypotheses_of statement in exact goal)
  (at level 10, only parsing).

(** Unfold a statement about concrete numbers and lists until only real arithmetic is left. *)
Ltac unfold_to_numbers :=
  cbv - [Rplus Rminus Rmult Rdiv Ropp Rinv Rle Rlt Rge Rgt IZR Rmax Rmin Rabs sqrt exp ln at_most
         not] in *.

(** Decide each comparison that an algorithm makes on concrete numbers. *)
Ltac run_comparisons :=
  repeat match goal with
         | |- context [at_most ?a ?b] =>
             (rewrite (proj2 (at_most_true a b)) by lra
              || rewrite (proj2 (at_most_false a b)) by lra); unfold_to_numbers
         end.

Ltac take_apart :=
  repeat match goal with
         | H : False |- _ => destruct H
         | H : _ \/ _ |- _ => destruct H
         | H : _ /\ _ |- _ => destruct H
         | |- _ /\ _ => split
         | |- forall _, _ => intro
         | _ => progress subst
         end.

(** Check concrete hypotheses by calculation, one element of each list at a time. *)
Ltac calculate :=
  unfold_to_numbers; take_apart; unfold_to_numbers; run_comparisons; take_apart;
  try solve [trivial | lra | lia | discriminate | by_cases; lra | tauto].
