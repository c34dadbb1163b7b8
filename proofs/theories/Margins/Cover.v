(** * The cover, and its transfer lemma

    On N points, every ‖u‖ ≤ 1 scores like one of only (2N + 1)^k vectors, up to less than γ/2. The
    number does not depend on the dimension. *)

From Svmref Require Export Spaces.

(** ** Definitions *)

Section Definitions.
  Context {V : Space} (points : list V) (R2 gamma : R).

  (** 0, and ±γ x / (2 R²) for each point x. *)
  Definition moves : list V :=
    origin :: map (scale (gamma / (2 * R2))) points ++ map (scale (- (gamma / (2 * R2)))) points.

  (** All sums of k moves. *)
  Fixpoint cover (k : nat) : list V :=
    match k with
    | O => [origin]
    | S fewer => map (fun mh => fst mh ⊕ snd mh) (list_prod moves (cover fewer))
    end.

  Definition close (u h : V) : Prop := forall x, In x points -> Rabs ⟨u ⊖ h, x⟩ < gamma / 2.
End Definitions.

Definition clip (gamma s : R) : R := Rmax (- gamma) (Rmin gamma s).

(** ** The construction *)

Section Construction.
  Context {V : Space} (points : list V) (R2 gamma : R).
  Context (HR : 0 < R2) (Hgamma : 0 < gamma) (Hradius : forall x, In x points -> ‖x‖² <= R2).
  Let H := cover points R2 gamma.
  Let drop := gamma * gamma / (4 * R2).

  Lemma cover_length k : length (H k) = ((2 * length points + 1) ^ k)%nat.
  Proof.
    unfold H. induction k as [|k IH]; [reflexivity|]. cbn [cover Nat.pow].
    rewrite map_length, prod_length, IH. f_equal. simpl. rewrite app_length, !map_length. lia.
  Qed.

  Lemma cover_step k m h : In m (moves points R2 gamma) -> In h (H k) -> In (m ⊕ h) (H (S k)).
  Proof. intros Hm Hh. apply in_map_iff. exists (m, h). auto using in_prod. Qed.

  Lemma cover_has_zero k : exists h, In h (H k) /\ forall x, ⟨h, x⟩ = 0.
  Proof.
    induction k as [|k (h & Hh & Hzero)].
    - exists origin. split; [now left | apply inner_origin_l].
    - exists (origin ⊕ h). split; [apply cover_step; [now left | assumption]|].
      intros x. expand. rewrite Hzero. ring.
  Qed.

  (** Either u already scores close to 0, or a move shortens it by γ²/(4 R²). *)
  Lemma close_or_move u :
    (forall x, In x points -> Rabs ⟨u, x⟩ < gamma / 2) \/
    exists m, In m (moves points R2 gamma) /\ ‖u ⊖ m‖² <= ‖u‖² - drop.
  Proof.
    destruct (search points (fun x => at_most (gamma / 2) (Rabs ⟨u, x⟩)))
      as [(x & Hx & Hfar%at_most_true) | Hnear];
        [right | left; intros; now apply at_most_false, Hnear].
    set (t := gamma / (2 * R2)). assert (Ht : 0 < t) by (apply Rdiv_lt_0_compat; lra).
    assert (Hdrop : drop = t * gamma - t * t * R2) by (unfold drop, t; field; lra).
    assert (t * t * ‖x‖² <= t * t * R2) by (apply Rmult_le_compat_l; auto using square_nonneg).
    revert Hfar. by_cases; intros Hfar; [exists ((- t) ⊙ x) | exists (t ⊙ x)];
      (split; [right; apply in_or_app; auto using in_map | expand; rewrite ?(inner_sym x u); nra]).
  Qed.

  Lemma cover_reaches k u :
    ‖u‖² < (INR k + 1) * drop -> exists h, In h (H k) /\ close points gamma u h.
  Proof.
    assert (Hstay : forall k u, (forall x, In x points -> Rabs ⟨u, x⟩ < gamma / 2) ->
                                exists h, In h (H k) /\ close points gamma u h).
    { intros n v Hnear. destruct (cover_has_zero n) as (h & Hh & Hzero). exists h.
      split; [assumption|]. intros x Hx. expand. rewrite Hzero, Rmult_0_r, Rplus_0_r. auto. }
    revert u. induction k as [|k IH]; intros u Hu;
      destruct (close_or_move u) as [Hnear | (m & Hm & Hshorter)]; auto.
    - pose proof (inner_nonneg (u ⊖ m)). simpl in Hu. lra.
    - rewrite S_INR in Hu. destruct (IH (u ⊖ m)) as (h & Hh & Hclose); [lra|].
      exists (m ⊕ h). split; [now apply cover_step|]. intros x Hx.
      replace ⟨u ⊖ (m ⊕ h), x⟩ with ⟨u ⊖ m ⊖ h, x⟩ by (expand; ring). auto.
  Qed.
End Construction.

(** ** Theorems *)

(** For k = ⌊4 R²/γ²⌋ or more, the cover has (2N + 1)^k members, and each ‖u‖ ≤ 1 is close to one.

    Proof idea: while some score is off by γ/2 or more, move towards it. Each move lowers ‖u - h‖²
    by γ²/(4 R²), from at most 1.

    @claim margin-cover: For k = ⌊4R²/γ²⌋, the (2N + 1)^k sums hold, for each ‖u‖ ≤ 1, an h with
    every score strictly within γ/2. *)
Theorem margin_cover {V : Space} (points : list V) R2 gamma k u :
  0 < R2 -> 0 < gamma -> (forall x, In x points -> ‖x‖² <= R2) ->
  4 * R2 / (gamma * gamma) < INR k + 1 -> ‖u‖² <= 1 ->
  length (cover points R2 gamma k) = ((2 * length points + 1) ^ k)%nat /\
  exists h, In h (cover points R2 gamma k) /\ close points gamma u h.
Proof.
  intros HR Hgamma Hradius Hk Hu. split; [apply cover_length|].
  apply cover_reaches; try assumption. apply (Rle_lt_trans _ _ _ Hu).
  replace 1 with (4 * R2 / (gamma * gamma) * (gamma * gamma / (4 * R2))) at 1 by (field; lra).
  apply Rmult_lt_compat_r; [apply Rdiv_lt_0_compat; nra | assumption].
Qed.

Example margin_cover_example : satisfiable (@margin_cover).
Proof. exists Line, [1], 1, (1 / 2), 16%nat, 1. calculate. Qed.

(** Clipping scores to [-γ, γ] never increases a distance, so it preserves the cover.

    Proof idea: by cases.

    @claim margin-cover: Clipping scores to [−γ, γ] never increases a distance. *)
Theorem clipping_contracts gamma s t :
  0 <= gamma -> Rabs (clip gamma s - clip gamma t) <= Rabs (s - t).
Proof.
  intros Hgamma. unfold clip, Rmin. destruct (Rle_dec gamma s), (Rle_dec gamma t); by_cases; lra.
Qed.

Example clipping_contracts_example : satisfiable (@clipping_contracts).
Proof. exists 1, 2, 0. calculate. Qed.

(** A close h tells margin γ from an error, at the threshold γ/2.

    Proof idea: the two scores differ by less than γ/2.

    @claim cover-transfer: For a cover member h of u, margin at least γ gives y⟨h,x⟩ > γ/2, and an
    error gives y⟨h,x⟩ < γ/2. *)
Theorem cover_transfer {V : Space} (points : list V) gamma u h x y :
  close points gamma u h -> In x points -> is_label y ->
  (gamma <= y * ⟨u, x⟩ -> gamma / 2 < y * ⟨h, x⟩) /\ (y * ⟨u, x⟩ <= 0 -> y * ⟨h, x⟩ < gamma / 2).
Proof.
  intros Hclose Hx Hy. generalize (Hclose x Hx). expand. destruct Hy as [-> | ->]; by_cases; lra.
Qed.

Example cover_transfer_example : satisfiable (@cover_transfer).
Proof. exists Line, [1], 1, 1, (3 / 4), 1, 1. calculate. Qed.

(** Pushing a point of the unit ball out to the sphere never lowers a positive margin.

    Proof idea: it multiplies the margin by 1/‖x‖ ≥ 1.

    @claim cover-transfer: Rescaling a nonzero point of the unit ball to norm 1 never lowers a
    positive margin. *)
Theorem normalising_keeps_margin {V : Space} (u x : V) y :
  0 < ‖x‖² <= 1 -> 0 < y * ⟨u, x⟩ -> y * ⟨u, x⟩ <= y * ⟨u, / norm x ⊙ x⟩.
Proof.
  intros [Hpositive%norm_positive Hball] Hmargin. assert (norm x <= 1) by (apply norm_le; lra).
  assert (1 <= / norm x) by (rewrite <- Rinv_1; now apply Rinv_le_contravar). expand. nra.
Qed.

Example normalising_keeps_margin_example : satisfiable (@normalising_keeps_margin).
Proof. exists Line, 1, (1 / 2), 1. calculate. Qed.
