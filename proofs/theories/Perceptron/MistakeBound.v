(** * The perceptron and Novikoff's mistake bound

    An example e has the point [x e] and the label [y e]. [R2] is R², the bound on ‖x‖². *)

From Svmref Require Export Analysis Spaces Learners.

(** ** Definitions *)

Section Definitions.
  Context {V : Space} {E : Type} (x : E -> V) (y : E -> R).

  (** Add y x to w when y ⟨w, x⟩ ≤ threshold w. *)
  Definition additive (threshold : V -> R) : learner V E :=
    {| errs w e := at_most (y e * ⟨w, x e⟩) (threshold w); update w e := w ⊕ y e ⊙ x e |}.

  (** A tie errs. Otherwise w = 0 would never move. *)
  Definition perceptron : learner V E := additive (fun _ => 0).

  (** With a bias: also add c y to b. *)
  Definition biased_perceptron (c : R) : learner (V * R) E :=
    {| errs wb e := at_most (y e * score (fst wb) (snd wb) (x e)) 0;
       update wb e := (fst wb ⊕ y e ⊙ x e, snd wb + c * y e) |}.

  (** Every example is labelled, lies within radius R, and has margin γ under (u, β). *)
  Definition has_margin (R2 : R) (u : V) (beta gamma : R) (stream : list E) : Prop :=
    forall e, In e stream ->
      is_label (y e) /\ ‖x e‖² <= R2 /\ gamma <= y e * score u beta (x e).
End Definitions.

(** ** The two invariants *)

Section Invariants.
  Context {V : Space} {E : Type} (x : E -> V) (y : E -> R).
  Context (R2 gamma : R) (u : V) (stream : list E) (Hmargin : has_margin x y R2 u 0 gamma stream).

  Lemma update_length w e : In e stream -> ‖w ⊕ y e ⊙ x e‖² <= ‖w‖² + 2 * (y e * ⟨w, x e⟩) + R2.
  Proof. intros ([-> | ->] & Hradius & _)%Hmargin; expand; lra. Qed.

  (** Each update moves w at least γ along u ... *)
  Lemma progress_along threshold :
    let L := additive x y threshold in
    size (mistakes L origin stream) * gamma <= ⟨u, after L origin stream⟩.
  Proof.
    apply (counting_invariant _ (fun k w => k * gamma <= ⟨u, w⟩)); [expand; lra|].
    intros k w e (_ & _ & He)%Hmargin _ Hw _. revert He. simpl. expand. lra.
  Qed.

  (** ... and adds at most R² + 2 theta to ‖w‖². *)
  Lemma slow_growth theta :
    let L := additive x y (fun _ => theta) in
    ‖after L origin stream‖² <= size (mistakes L origin stream) * (R2 + 2 * theta).
  Proof.
    apply (counting_invariant _ (fun k w => ‖w‖² <= k * (R2 + 2 * theta))); [expand; lra|].
    intros k w e He _ Hw Herrs%at_most_true. pose proof (update_length w e He). simpl. lra.
  Qed.

  (** Cauchy and Schwarz join the two: (M γ)² ≤ ‖u‖² M (R² + 2 theta). *)
  Lemma additive_bound theta :
    0 <= gamma -> 0 <= R2 + 2 * theta ->
    size (mistakes (additive x y (fun _ => theta)) origin stream) * (gamma * gamma)
    <= (R2 + 2 * theta) * ‖u‖².
  Proof.
    intros Hgamma Hgrowth. generalize (progress_along (fun _ => theta)) (slow_growth theta). simpl.
    set (w := after _ _ _). set (M := size _). intros Hprogress Hlength.
    pose proof (cauchy_schwarz u w). pose proof (inner_nonneg u).
    assert (HM : 0 <= M) by apply size_nonneg. assert (0 <= M * gamma) by nra.
    assert (M * gamma * (M * gamma) <= ‖u‖² * (M * (R2 + 2 * theta))) by nra.
    destruct HM as [HM | <-]; [apply (Rmult_le_reg_l M); lra | nra].
  Qed.
End Invariants.

(** ** Theorems *)

(** If some ‖u‖ ≤ 1 has margin γ on the stream, the perceptron updates at most R²/γ² times,
    whatever the order.

    Proof idea: after M updates ⟨u, w⟩ ≥ M γ, while ‖w‖² ≤ M R².

    @claim perceptron-mistake-bound: At most R²/γ² updates on any stream with margin γ, in any
    dimension and order. *)
Theorem mistake_bound {V : Space} {E} (x : E -> V) y R2 u gamma stream :
  0 < gamma -> 0 <= R2 -> ‖u‖² <= 1 -> has_margin x y R2 u 0 gamma stream ->
  size (mistakes (perceptron x y) origin stream) <= R2 / (gamma * gamma).
Proof.
  intros Hgamma HR Hu Hmargin. apply le_quotient; [nra|].
  eapply Rle_trans; [apply (additive_bound x y R2 gamma u stream Hmargin 0); lra | nra].
Qed.

(** The unit vectors e₁ ... e₄, all positive, with γ = 1/2. They take exactly 4 updates. *)
Example mistake_bound_example : satisfiable (@mistake_bound).
Proof.
  exists (Rn 4), nat, (basis 4), (fun _ => 1), 1, (fun _ => 1 / 2), (1 / 2), (seq 0 4). calculate.
Qed.

(** The bias is one more coordinate: the point (x, √c) and the weights (w, b/√c). *)
Lemma bias_is_a_coordinate {V : Space} {E} (x : E -> V) y c stream :
  0 <= c ->
  mistakes (biased_perceptron x y c) (origin, 0) stream
  = mistakes (perceptron (V := Concat V Line) (fun e => (x e, sqrt c)) y) origin stream.
Proof.
  intros Hc.
  apply (simulation _ _ (fun (wb : V * R) (v : Concat V Line) =>
                           fst wb = fst v /\ snd wb = snd v * sqrt c)).
  - intros [w b] [v t] e _ [Hw Hb]. simpl in *. subst. repeat split.
    rewrite <- (sqrt_sqrt c Hc) at 2. ring.
  - simpl. split; [reflexivity | ring].
Qed.

(** With a bias: if y (⟨u, x⟩ + β) ≥ 1 throughout, there are at most (R² + c)(‖u‖² + β²/c) updates.

    Proof idea: Novikoff's argument for the points (x, √c) and the separator (u, β/√c).

    @claim perceptron-bias: At most (R² + c)(‖u‖² + β²/c) updates. *)
Theorem biased_mistake_bound {V : Space} {E} (x : E -> V) y c R2 u beta stream :
  0 < c -> 0 <= R2 -> has_margin x y R2 u beta 1 stream ->
  size (mistakes (biased_perceptron x y c) (origin, 0) stream)
  <= (R2 + c) * (‖u‖² + beta * beta / c).
Proof.
  intros Hc HR Hmargin. rewrite bias_is_a_coordinate by lra.
  assert (Hroot : 0 < sqrt c) by now apply sqrt_lt_R0.
  assert (Hsquare : sqrt c * sqrt c = c) by (apply sqrt_sqrt; lra).
  set (x' e := (x e, sqrt c) : Concat V Line). set (u' := (u, beta / sqrt c) : Concat V Line).
  assert (Hlifted : has_margin x' y (R2 + c) u' 0 1 stream).
  { intros e (Hy & Hradius & He)%Hmargin. unfold score in *. simpl.
    replace (beta / sqrt c * sqrt c) with beta by (field; lra). repeat split; (easy || lra). }
  replace (‖u‖² + beta * beta / c) with ‖u'‖² by (rewrite <- Hsquare; simpl; field; lra).
  generalize (additive_bound x' y _ _ _ _ Hlifted 0). unfold perceptron, x'. lra.
Qed.

(** (1, +) and (-1, -) with c = 1 take exactly 2 updates. *)
Example biased_mistake_bound_example : satisfiable (@biased_mistake_bound).
Proof. exists Line, R, (fun e => e), (fun e => e), 1, 1, 1, 0, [1; -1]. calculate. Qed.

(** With c = R² and both labels present, there are at most 4 R²/γ² updates, where γ = 1/‖u‖.

    Proof idea: the plane passes between two points of the ball, so β² ≤ R² ‖u‖².

    @claim perceptron-bias: With c = R² and both labels present, at most 4R²/γ² updates. *)
Theorem biased_mistake_bound_geometric {V : Space} {E} (x : E -> V) y R2 u beta stream plus minus :
  0 < R2 -> has_margin x y R2 u beta 1 stream ->
  In plus stream -> y plus = 1 -> In minus stream -> y minus = -1 ->
  size (mistakes (biased_perceptron x y R2) (origin, 0) stream) <= 4 * R2 * ‖u‖².
Proof.
  intros HR Hmargin Hplus Yplus Hminus Yminus.
  assert (Hnear : forall e, In e stream -> ⟨u, x e⟩ * ⟨u, x e⟩ <= ‖u‖² * R2).
  { intros e (_ & He & _)%Hmargin. pose proof (cauchy_schwarz u (x e)).
    pose proof (inner_nonneg u). nra. }
  assert (Hbeta : beta * beta <= ‖u‖² * R2).
  { destruct (Hmargin _ Hplus) as (_ & _ & Habove), (Hmargin _ Hminus) as (_ & _ & Hbelow).
    unfold score in *. rewrite Yplus in Habove. rewrite Yminus in Hbelow.
    destruct (Rle_lt_dec 0 beta); [specialize (Hnear _ Hminus) | specialize (Hnear _ Hplus)]; nra. }
  apply (Rle_trans _ _ _ (biased_mistake_bound x y R2 R2 u beta stream HR (Rlt_le _ _ HR) Hmargin)).
  replace (_ * _) with (2 * R2 * ‖u‖² + 2 * (beta * beta)) by (field; lra). lra.
Qed.

Example biased_mistake_bound_geometric_example : satisfiable (@biased_mistake_bound_geometric).
Proof. exists Line, R, (fun e => e), (fun e => e), 1, 1, 0, [1; -1], 1, (-1). calculate. Qed.
