(** * One feature for each conjunction

    There are ∑_(j ≤ k) C(n, j) 2^j conjunctions of at most k literals on different variables, and a
    k-decision list is a halfspace over them. *)

From Svmref Require Export DecisionLists.

(** ** Definitions *)

(** The conjunctions on exactly j of n variables: the last variable is absent, true or false. *)
Fixpoint conjunctions_of (n j : nat) : list (list literal) :=
  match j, n with
  | O, _ => [[]]
  | S _, O => []
  | S i, S last => conjunctions_of last j ++ map (cons (last, true)) (conjunctions_of last i)
                                          ++ map (cons (last, false)) (conjunctions_of last i)
  end.

Definition conjunctions (n k : nat) : list (list literal) :=
  flat_map (conjunctions_of n) (seq 0 (S k)).

Definition conjunction_features n k (a : assignment) : Rn (length (conjunctions n k)) :=
  fun i => indicator (all_hold a (nth i (conjunctions n k) [])).

(** ** The list is complete *)

Lemma conjunctions_count n : forall j, size (conjunctions_of n j) = INR (choose n j) * 2 ^ j.
Proof.
  induction n as [|n IH]; intros [|j]; try (unfold size; simpl; ring).
  cbn [conjunctions_of choose pow]. rewrite !size_app, plus_INR. unfold size in *.
  rewrite !map_length. fold literal. rewrite !IH. simpl. ring.
Qed.

(** Apart from its literals on the variable n, a conjunction speaks of the earlier ones. *)
Lemma last_variable n c :
  over (S n) c ->
  exists rest (yes no : bool),
    over n rest /\ (length rest + Nat.b2n (yes || no) <= length c)%nat /\
    forall a, all_hold a c = negb (if a n then no else yes) && all_hold a rest.
Proof.
  unfold over. induction c as [|[v value] c IH]; intros Hover.
  { exists [], false, false. repeat split; [easy | auto |]. intros a. now destruct (a n). }
  destruct IH as (rest & yes & no & Hrest & Hlength & Hsame); [auto using in_cons|].
  destruct (Nat.eq_dec v n) as [-> | Hother].
  - exists rest, (yes || value), (no || negb value).
    repeat split; [assumption | destruct yes, no, value; simpl in *; lia |].
    intros a. simpl. rewrite Hsame. unfold holds. simpl. now destruct (a n), yes, no, value.
  - exists ((v, value) :: rest), yes, no. specialize (Hover _ (in_eq _ _)). repeat split.
    + intros l [<- | Hl]; [simpl in *; lia | auto].
    + simpl. lia.
    + intros a. simpl. rewrite Hsame. ring.
Qed.

Lemma conjunction_listed n : forall c,
  over n c ->
  (forall a, all_hold a c = false) \/
  exists j c', (j <= length c)%nat /\ In c' (conjunctions_of n j) /\
               forall a, all_hold a c = all_hold a c'.
Proof.
  induction n as [|n IH]; intros c Hover.
  { destruct c as [|l c]; [right; exists 0%nat, []; simpl; auto|].
    now specialize (Hover l (in_eq _ _)). }
  destruct (last_variable n c Hover) as (rest & yes & no & Hrest & Hlength & Hsame).
  destruct (IH rest Hrest) as [Hnever | (j & c' & Hj & Hin & Hc')].
  { left. intros a. now rewrite Hsame, Hnever, andb_false_r. }
  destruct yes, no; simpl in Hlength;
    [left | right; exists (S j), ((n, true) :: c') | right; exists (S j), ((n, false) :: c')
     | right; exists j, c']; repeat split; try lia.
  all: try (intros a; rewrite Hsame, Hc'; simpl; unfold holds; simpl; now destruct (a n)).
  1-2: simpl; rewrite !in_app_iff, !in_map_iff; eauto 6.
  destruct j; [now destruct n | simpl; auto using in_or_app].
Qed.

(** ** The theorem *)

(** A k-decision list's score is linear in ∑_(j ≤ k) C(n, j) 2^j features, one for each conjunction.

    Proof idea: each rule's test either contradicts itself, or is one of the features.

    @claim k-decision-list-separator: The score is linear in one feature per conjunction, and there
    are Σ_{j≤k} C(n,j)·2ʲ of them. *)
Theorem linear_in_conjunctions n k default rules :
  (forall c, In c (map fst rules) -> over n c /\ (length c <= k)%nat) ->
  size (conjunctions n k) = ∑ j ∈ seq 0 (S k), INR (choose n j) * 2 ^ j /\
  exists w, forall a, list_score (all_hold a) default rules = ⟨w, conjunction_features n k a⟩.
Proof.
  intros Hrules. split.
  { rewrite <- (Rmult_1_r (size _)), <- sum_const. unfold conjunctions. rewrite sum_flat_map.
    termwise. rewrite sum_const, conjunctions_count. ring. }
  assert (Hlinear : forall c, over n c /\ (length c <= k)%nat ->
            exists w, forall a, indicator (all_hold a c) = ⟨w, conjunction_features n k a⟩).
  { intros c [[Hnever | (j & c' & Hj & Hin & Hsame)]%conjunction_listed Hk].
    - exists origin. intros a. now rewrite Hnever, inner_origin_l.
    - destruct (In_nth (conjunctions n k) c' []) as (i & Hi & <-).
      { apply in_flat_map. exists j. split; [apply in_range; lia | assumption]. }
      exists (basis _ i). intros a. now rewrite inner_basis, Hsame. }
  induction rules as [|[c answer] rest IH]; cbn [list_score].
  - destruct (Hlinear []) as [w Hw]; [split; [easy | simpl; lia]|].
    exists (sign default ⊙ w). intros a. rewrite inner_scale_l, <- Hw. simpl. ring.
  - simpl in Hrules. destruct IH as [w Hw], (Hlinear c) as [v Hv]; auto.
    exists (2 ^ S (length rest) * sign answer ⊙ v ⊕ w). intros a. expand. now rewrite <- Hv, <- Hw.
Qed.

Example linear_in_conjunctions_example : satisfiable (@linear_in_conjunctions).
Proof. exact k_decision_list_separator_example. Qed.
