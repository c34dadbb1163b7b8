(** * Winnow

    Littlestone's multiplicative learner. Its mistakes on an OR of r variables grow only with the
    logarithm of the number n of variables. *)

From Svmref Require Export Boolean Learners.

(** ** Definitions *)

Section Definitions.
  Context (n : nat) (relevant : list nat).

  (** The target: a monotone OR. *)
  Definition target (a : assignment) : bool := existsb a relevant.

  Definition active_weight (w : nat -> R) (a : assignment) : R :=
    ∑ j ∈ seq 0 n, w j * indicator (a j).

  (** Predict + when ⟨w, x⟩ ≥ n. Double the active weights after a false negative (a promotion),
      and halve them after a false positive (a demotion). *)
  Definition winnow : learner (nat -> R) assignment :=
    {| errs w a := xorb (at_most (INR n) (active_weight w a)) (target a);
       update w a := fun j => if a j then (if target a then 2 * w j else w j / 2) else w j |}.

  Definition promotions (done : list assignment) : nat := length (filter target done).
  Definition demotions (done : list assignment) : nat :=
    length (filter (fun a => negb (target a)) done).
End Definitions.

Definition all_ones : nat -> R := fun _ => 1.

(** ** Two invariants *)

Section Invariants.
  Context (n : nat) (relevant : list nat) (stream : list assignment).
  Let L := winnow n relevant.

  Lemma counts_after done a :
    INR (promotions relevant (done ++ [a]))
    = INR (promotions relevant done) + indicator (target relevant a) /\
    INR (demotions relevant (done ++ [a]))
    = INR (demotions relevant done) + (1 - indicator (target relevant a)).
  Proof.
    unfold promotions, demotions. rewrite !filter_app, !app_length, !plus_INR. simpl.
    destruct (target relevant a); simpl; lra.
  Qed.

  Lemma mistake_kinds w a :
    errs L w a = true ->
    if target relevant a then active_weight n w a < INR n else INR n <= active_weight n w a.
  Proof. simpl. now destruct (at_most_spec (INR n) (active_weight n w a)), (target relevant a). Qed.

  (** A promotion adds less than n to the total weight, and a demotion takes at least n/2. *)
  Lemma total_weight :
    let done := mistakes L all_ones stream in
    sum (seq 0 n) (after L all_ones stream)
    <= INR n * (1 + INR (promotions relevant done) - INR (demotions relevant done) / 2).
  Proof.
    apply (invariant L (fun done w => sum (seq 0 n) w
             <= INR n * (1 + INR (promotions relevant done) - INR (demotions relevant done) / 2))).
    { unfold all_ones. rewrite sum_const. unfold size. rewrite seq_length. simpl. lra. }
    intros done w a _ Hw Hkind%mistake_kinds. destruct (counts_after done a) as [-> ->].
    replace (sum _ (update L w a))
      with (sum (seq 0 n) w + (if target relevant a then 1 else - / 2) * active_weight n w a).
    - destruct (target relevant a); simpl; lra.
    - unfold active_weight. rewrite <- sum_scale, <- sum_add. apply sum_ext. intros j _. simpl.
      destruct (a j), (target relevant a); simpl; lra.
  Qed.

  Lemma update_positive w a : (forall j, 0 < w j) -> forall j, 0 < update L w a j.
  Proof. intros Hw j. specialize (Hw j). simpl. destruct (a j), (target relevant a); lra. Qed.

  (** A relevant weight is never halved, and is doubled only while it is below n. Each promotion
      doubles one. *)
  Lemma relevant_weights bits :
    (forall j, In j relevant -> (j < n)%nat) -> INR n <= 2 ^ bits ->
    let w := after L all_ones stream in
    (forall j, 0 < w j) /\
    exists doublings : nat -> nat,
      (forall j, In j relevant -> w j = 2 ^ doublings j /\ (doublings j <= bits)%nat) /\
      INR (promotions relevant (mistakes L all_ones stream)) <= ∑ j ∈ relevant, INR (doublings j).
  Proof.
    intros Hrange Hbits.
    apply (invariant L (fun done w => (forall j, 0 < w j) /\ exists doublings : nat -> nat,
             (forall j, In j relevant -> w j = 2 ^ doublings j /\ (doublings j <= bits)%nat) /\
             INR (promotions relevant done) <= ∑ j ∈ relevant, INR (doublings j))).
    { unfold all_ones. split; [intros; lra|]. exists (fun _ => 0%nat).
      split; [auto with arith | apply sum_nonneg; intros; apply pos_INR]. }
    intros done w a _ (Hpositive & k & Hk & Hcount) Hkind%mistake_kinds.
    split; [now apply update_positive|]. exists (fun j => if a j then S (k j) else k j). split.
    - intros j Hj. destruct (Hk j Hj) as [Hw Hle]. simpl. destruct (a j) eqn:Hactive; [|easy].
      replace (target relevant a) with true in * by (symmetry; apply existsb_exists; eauto).
      split; [now rewrite Hw|]. apply Nat.nle_gt. intros Hfull%(Rle_pow 2); [|lra].
      assert (Hterm : w j * indicator (a j) <= active_weight n w a).
      { apply (term_le_sum _ (fun j => w j * indicator (a j))); [|now apply in_range, Hrange].
        intros i _. apply Rmult_le_pos; [now left | apply indicator_range]. }
      rewrite Hactive in Hterm. simpl in Hterm. lra.
    - rewrite (proj1 (counts_after done a)), (sum_ext _ _ (fun j => INR (k j) + indicator (a j)))
        by (intros j _; destruct (a j); rewrite ?S_INR; simpl; ring).
      rewrite sum_add. apply Rplus_le_compat; [assumption|].
      destruct (target relevant a) eqn:Htarget; [|apply sum_nonneg; intros; apply indicator_range].
      apply existsb_exists in Htarget as (j & Hj & <-).
      apply (term_le_sum _ (fun j => indicator (a j)));
        [intros; apply indicator_range | assumption].
  Qed.
End Invariants.

(** ** The theorem *)

(** On an OR of r variables: promotions P ≤ r ⌈lg n⌉, demotions ≤ 2P + 1, and so at most
    3 r ⌈lg n⌉ + 1 mistakes.

    Proof idea: the relevant weights bound the promotions, and the total weight stays positive.

    @claim winnow-mistake-bound: Promotions P ≤ r⌈lg n⌉, demotions ≤ 2P + 1 and mistakes
    ≤ 3r⌈lg n⌉ + 1, on any stream. *)
Theorem winnow_mistake_bound n relevant stream :
  (0 < n)%nat -> (forall j, In j relevant -> (j < n)%nat) ->
  let done := mistakes (winnow n relevant) all_ones stream in
  (promotions relevant done <= length relevant * Nat.log2_up n /\
   demotions relevant done <= 2 * promotions relevant done + 1 /\
   length done <= 3 * (length relevant * Nat.log2_up n) + 1)%nat.
Proof.
  intros Hn Hrange done.
  destruct (relevant_weights n relevant stream (Nat.log2_up n) Hrange)
    as (Hpositive & k & Hk & Hcount).
  { change 2 with (INR 2). rewrite <- pow_INR. now apply le_INR, Nat.log2_up_le_pow2. }
  assert (Hpromotions : (promotions relevant done <= length relevant * Nat.log2_up n)%nat).
  { apply INR_le, (Rle_trans _ _ _ Hcount). rewrite mult_INR. fold (size relevant).
    rewrite <- sum_const. apply sum_le. intros j Hj. now apply le_INR, Hk. }
  assert (Hdemotions : (demotions relevant done < 2 * promotions relevant done + 2)%nat).
  { apply INR_lt. rewrite plus_INR, mult_INR. pose proof (total_weight n relevant stream) as Htotal.
    pose proof (term_le_sum _ _ _ (fun j _ => Rlt_le _ _ (Hpositive j)) (proj2 (in_range n 0) Hn)).
    specialize (Hpositive 0%nat). apply lt_0_INR in Hn. fold done in Htotal. simpl in *. nra. }
  assert (length done = promotions relevant done + demotions relevant done)%nat; [|lia].
  unfold promotions, demotions. generalize done. intros l.
  induction l as [|a l IH]; simpl; [|destruct (target relevant a); simpl]; lia.
Qed.

Example winnow_mistake_bound_example : satisfiable (@winnow_mistake_bound).
Proof. exists 8%nat, [0%nat], (repeat (Nat.eqb 0) 4). calculate. Qed.
