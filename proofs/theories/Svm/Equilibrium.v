(** * Rows in equilibrium

    The tool behind [Existence.v]. Each row i pushes a vector w along a_i with a force α_i:

      w = g + ∑ α_i a_i.

    Each row has a law that ties its force to its margin ⟨w, a_i⟩, and pushes less as the margin
    grows. Then forces exist that obey all the laws at once. They are found one row at a time, by
    the intermediate value theorem. *)

From Svmref Require Export Analysis Spaces Losses.

(** ** Definitions *)

(** [law a m] allows the force a at the margin m. *)
Definition yielding (law : R -> R -> Prop) : Prop :=
  forall a m a' m', law a m -> law a' m' -> (a - a') * (m - m') <= 0.

(** However the margin rises with the force, some force obeys the law. *)
Definition solvable (law : R -> R -> Prop) : Prop :=
  forall m, continuity m -> (forall t, 0 <= t -> m 0 <= m t) -> exists t, law t (m t).

Section Equilibrium.
  Context {W : Space} {I : Type} (a : I -> W) (law : I -> R -> R -> Prop).

  Definition pushed (l : list I) (g : W) (alpha : I -> R) : W := g ⊕ combination l alpha a.

  Definition equilibrium (l : list I) (g : W) (alpha : I -> R) : Prop :=
    forall i, In i l -> law i (alpha i) ⟨pushed l g alpha, a i⟩.

  (** ** Moving g moves w no further, and not backwards *)

  Lemma equilibrium_follows l g alpha g' alpha' :
    (forall i, In i l -> yielding (law i)) -> equilibrium l g alpha -> equilibrium l g' alpha' ->
    let d := pushed l g alpha ⊖ pushed l g' alpha' in ‖d‖² <= ⟨d, g ⊖ g'⟩.
  Proof.
    intros Hlaws H H' d.
    assert (Hsum : ∑ i ∈ l, (alpha i * ⟨d, a i⟩ - alpha' i * ⟨d, a i⟩) <= ∑ i ∈ l, 0).
    { apply sum_le. intros i Hi. generalize (Hlaws i Hi _ _ _ _ (H i Hi) (H' i Hi)).
      unfold d. rewrite inner_add_l, inner_scale_l. lra. }
    rewrite sum_const, sum_sub, <- !inner_combination_r in Hsum. unfold d at 2, pushed.
    rewrite !inner_add_r, !inner_scale_r, inner_add_r. lra.
  Qed.

  (** So along a line g + t v, the component ⟨w, v⟩ is a continuous, rising function of t. *)
  Lemma response l g v :
    (forall i, In i l -> yielding (law i)) -> (forall g, exists alpha, equilibrium l g alpha) ->
    exists m, continuity m /\ (forall t, 0 <= t -> m 0 <= m t) /\
      forall t, exists alpha,
        equilibrium l (g ⊕ t ⊙ v) alpha /\ ⟨pushed l (g ⊕ t ⊙ v) alpha, v⟩ = m t.
  Proof.
    intros Hlaws Hexists.
    set (related t m := exists alpha,
           equilibrium l (g ⊕ t ⊙ v) alpha /\ ⟨pushed l (g ⊕ t ⊙ v) alpha, v⟩ = m).
    assert (Hslope : forall t m t' m', related t m -> related t' m' -> t' <= t ->
                                       0 <= m - m' <= ‖v‖² * (t - t')).
    { intros t m t' m' (alpha & H & <-) (alpha' & H' & <-) Ht.
      generalize (equilibrium_follows l _ _ _ _ Hlaws H H'). cbv zeta.
      set (w := pushed _ _ alpha). set (w' := pushed _ _ alpha').
      replace (⟨w, v⟩ - ⟨w', v⟩) with ⟨w ⊖ w', v⟩ by (expand; ring). generalize (w ⊖ w').
      intros d Hd. assert (Hshort : ‖d‖² <= (t - t') * ⟨d, v⟩) by (revert Hd; expand; lra).
      pose proof (cauchy_schwarz d v). pose proof (inner_nonneg v).
      assert (0 <= ‖v‖² * (t - t')) by nra.
      assert (⟨d, v⟩ * ⟨d, v⟩ <= ‖v‖² * (t - t') * ⟨d, v⟩) by nra. split; nra. }
    destruct (lipschitz_function related ‖v‖² (inner_nonneg v)) as (m & Hm & Hrelated).
    - intros t. destruct (Hexists (g ⊕ t ⊙ v)) as [alpha H]. eexists _, alpha. eauto.
    - intros t m t' m' H H'. generalize (Hslope _ _ _ _ H H') (Hslope _ _ _ _ H' H). by_cases; lra.
    - exists m. repeat split; [assumption | | exact Hrelated].
      intros t Ht. pose proof (Hslope _ _ _ _ (Hrelated t) (Hrelated 0) Ht). lra.
  Qed.

  (** ** An equilibrium exists *)

  (** A row may be listed more than once. Its copies then push alike. *)
  Lemma gather_copies (j : I) l :
    exists copies others, 0 <= copies /\ (length others <= length l)%nat /\
      (forall i, In i others <-> In i l /\ i <> j) /\
      forall f, sum l f = copies * f j + sum others f.
  Proof.
    set (other i := truth (i <> j)). exists (∑ i ∈ l, (1 - indicator (other i))), (filter other l).
    split; [apply sum_nonneg; intros i _; generalize (indicator_range (other i)); lra|].
    split; [induction l as [|i l IH]; simpl; [|destruct (other i); simpl]; lia|].
    split; [intros i; unfold other; now rewrite filter_In, truth_true|]. intros f.
    rewrite sum_filter, <- sum_scale_r, <- sum_add. termwise. unfold other.
    destruct (truth_spec (i = j)) as [->|]; by_truth; tauto || lra.
  Qed.

  (** For each force t of the first row the others find their equilibrium. Choose the t that obeys
      the first row's law. *)
  Lemma equilibrium_exists l :
    (forall i, In i l -> yielding (law i) /\ solvable (law i)) ->
    forall g, exists alpha, equilibrium l g alpha.
  Proof.
    induction l as [[|j l] IH] using (induction_ltof1 _ (@length I)); intros Hlaws g;
      [now exists (fun _ => 0)|].
    destruct (gather_copies j l) as (more & others & Hmore & Hfewer & Hothers & Hsum).
    assert (Hgood : forall i, In i others -> yielding (law i) /\ solvable (law i))
      by (intros i [Hi _]%Hothers; auto using in_cons).
    destruct (response others g ((more + 1) ⊙ a j)) as (m & Hcontinuous & Hrising & Hm);
      [apply Hgood | apply IH; [unfold ltof; simpl; lia | assumption] |].
    destruct (proj2 (Hlaws j (in_eq _ _)) (fun t => / (more + 1) * m t)) as [t Ht].
    { now apply continuity_scal. }
    { intros t Ht. apply Rmult_le_compat_l; [left; apply Rinv_0_lt_compat; lra | auto]. }
    destruct (Hm t) as (alpha & Hrest & Hfirst). set (w := pushed _ _ _) in Hfirst.
    set (alpha' i := if truth (i = j) then t else alpha i). exists alpha'.
    assert (Hnew : alpha' j = t) by (unfold alpha'; now by_truth).
    assert (Hold : forall i, In i others -> alpha' i = alpha i)
      by (intros i [_ Hi]%Hothers; unfold alpha'; now by_truth).
    assert (Hsame : forall z, ⟨pushed (j :: l) g alpha', z⟩ = ⟨w, z⟩).
    { intros z. unfold w, pushed. rewrite <- (combination_ext others alpha' alpha) by assumption.
      expand. rewrite !inner_combination_l. cbn [sum]. rewrite Hsum, Hnew. ring. }
    intros i Hi. rewrite Hsame. destruct (truth_spec (i = j)) as [-> | Hother].
    - rewrite <- Hfirst, inner_scale_r, <- Rmult_assoc, Rinv_l, Rmult_1_l in Ht by lra. congruence.
    - assert (In i others) by (apply Hothers; destruct Hi; split; congruence || trivial).
      rewrite Hold by assumption. now apply Hrest.
  Qed.
End Equilibrium.

(** ** The law of a row of finite cost *)

Definition row_law (loss : loss_kind) (c a m : R) : Prop :=
  multiplier_allowed loss (Finite c) a /\ complementary loss (Finite c) a m.

(** Add the two row gaps that are 0, and take away the two that are at least 0. *)
Lemma row_law_yielding loss c : 0 <= c -> yielding (row_law loss c).
Proof.
  intros Hc a m a' m' [Ha H] [Ha' H'].
  apply complementary_iff in H as [_ H], H' as [_ H']; try assumption.
  pose proof (row_gap_nonneg loss (Finite c) a m' Hc Ha I).
  pose proof (row_gap_nonneg loss (Finite c) a' m Hc Ha' I). unfold row_gap in *. lra.
Qed.

Lemma row_law_solvable loss c : 0 <= c -> solvable (row_law loss c).
Proof.
  intros Hc m Hm Hrising. unfold row_law, multiplier_allowed.
  destruct (Rle_lt_dec 1 (m 0)) as [Hidle | Hshort].
  { exists 0. destruct loss; simpl; [|destruct (hinge_cases (m 0))]; repeat split; nra. }
  destruct loss; simpl.
  - destruct (Rle_lt_dec (m c) 1); [exists c; lra|].
    destruct (crossing (fun t => m t - 1) 0 c) as (t & Ht); [reg | lra | nra | exists t; lra].
  - set (most := 2 * c * (1 - m 0)). assert (Hmost : 0 <= most) by (unfold most; nra).
    destruct (crossing (fun t => t - 2 * c * (1 - m t)) 0 most) as (t & Ht & Hroot);
      [reg | assumption | |].
    + specialize (Hrising most Hmost). fold most.
      assert (0 <= most - 2 * c * (1 - m most)) by (unfold most at 1; nra). nra.
    + exists t. destruct (hinge_cases (m t)) as [[? ->] | [? ->]]; repeat split; nra.
Qed.

Lemma idle_beyond_margin loss c a m : row_law loss c a m -> 1 < m -> a = 0.
Proof. intros [[Ha _] H] Hm. destruct loss; simpl in H; [|destruct (hinge_cases m)]; nra. Qed.
