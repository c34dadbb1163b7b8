(** * The margin perceptron

    Updating also on examples that are right, but only barely, gives a separator whose margin is
    close to the best one. *)

From Svmref Require Export Termination.

(** ** Definitions *)

Section Definitions.
  Context {V : Space} {E : Type} (x : E -> V) (y : E -> R).

  (** For R = 1 and a known γ: update when y ⟨w, x⟩ ≤ (1 - η) γ ‖w‖. *)
  Definition margin_perceptron (eta gamma : R) : learner V E :=
    additive x y (fun w => (1 - eta) * gamma * norm w).

  (** Without roots and without knowing γ: update when y ⟨w, x⟩ ≤ R². *)
  Definition root_free_perceptron (R2 : R) : learner V E := additive x y (fun _ => R2).
End Definitions.

(** ** Theorems *)

(** At most 2/(ηγ) + 2/(ηγ)² updates; and an example that causes none has margin above (1 - η) γ.

    Proof idea: once ‖w‖ ≥ 1/(ηγ), an update adds at most (1 - η/2) γ to ‖w‖. But it adds at least
    γ to ⟨u, w⟩, which cannot overtake ‖w‖.

    @claim margin-perceptron: At most 2/(ηγ) + 2/(ηγ)² updates on any stream, and a margin above
    (1 − η)γ on each example that causes none. *)
Theorem margin_perceptron_bound {V : Space} {E} (x : E -> V) y u eta gamma stream :
  0 < gamma -> 0 < eta < 1 -> ‖u‖² <= 1 -> has_margin x y 1 u 0 gamma stream ->
  let L := margin_perceptron x y eta gamma in
  let w := after L origin stream in
  size (mistakes L origin stream) <= 2 / (eta * gamma) + 2 / ((eta * gamma) * (eta * gamma)) /\
  forall e, errs L w e = false -> (1 - eta) * gamma * norm w < y e * ⟨w, x e⟩.
Proof.
  intros Hgamma Heta Hu Hmargin L w. split; [|intros e; apply at_most_false].
  set (t := eta * gamma). set (gain := gamma - t / 2). set (M := size _).
  assert (Ht : 0 < t < gamma) by (unfold t; nra).
  assert (Hgain : 0 < gain) by (unfold gain; lra).
  assert (Hinverse : 0 < / t /\ t * / t = 1) by (split; [apply Rinv_0_lt_compat | field]; lra).
  assert (Hlength : norm w <= / t + 1 + M * gain).
  { apply (counting_invariant L (fun k w => norm w <= / t + 1 + k * gain)).
    { apply norm_le; [lra | expand; apply square_nonneg]. }
    intros k v e He Hk Hv Herrs%at_most_true. simpl. set (v' := v ⊕ _).
    assert (Hstep : ‖v'‖² <= norm v * norm v + (2 * gain - t) * norm v + 1).
    { pose proof (update_length x y 1 gamma u stream Hmargin v e He). rewrite norm_squared.
      unfold v', gain, t. lra. }
    pose proof (norm_nonneg v). destruct (Rle_lt_dec (/ t) (norm v)).
    - assert (1 <= t * norm v) by nra.
      assert (norm v' <= norm v + gain) by (apply norm_le; nra). lra.
    - assert (norm v' <= norm v + 1 + gain) by (apply norm_le; nra). nra. }
  assert (Hprogress : M * gamma <= norm w).
  { apply (Rle_trans _ _ _ (progress_along x y 1 gamma u stream Hmargin _)).
    apply (Rle_trans _ _ _ (inner_le_norms u w)).
    assert (norm u <= 1) by (apply norm_le; lra). pose proof (norm_nonneg w). nra. }
  replace (2 / t + 2 / (t * t)) with (2 * (/ t + 1) / t) by (field; lra).
  apply le_quotient; unfold gain in *; lra.
Qed.

Example margin_perceptron_bound_example : satisfiable (@margin_perceptron_bound).
Proof.
  exists (Rn 4), nat, (basis 4), (fun _ => 1), (fun _ => 1 / 2), (1 / 2), (1 / 2), (seq 0 4).
  calculate.
Qed.

(** The root-free variant makes at most 3 R²/γ² updates; and an example that causes none has margin
    above γ/3.

    Proof idea: Novikoff's argument, with ‖w‖² growing by 3 R² a step. So ‖w‖ ≤ 3 R²/γ.

    @claim margin-perceptron: The root-free variant makes at most 3R²/γ² updates, and has a
    margin above γ/3 on each example that causes none. *)
Theorem root_free_bound {V : Space} {E} (x : E -> V) y R2 u gamma stream :
  0 < gamma -> 0 <= R2 -> ‖u‖² <= 1 -> has_margin x y R2 u 0 gamma stream ->
  let L := root_free_perceptron x y R2 in
  let w := after L origin stream in
  size (mistakes L origin stream) <= 3 * R2 / (gamma * gamma) /\
  forall e, errs L w e = false -> gamma / 3 * norm w < y e * ⟨w, x e⟩.
Proof.
  intros Hgamma HR Hu Hmargin L w. set (M := size _).
  assert (HM : M * (gamma * gamma) <= 3 * R2).
  { eapply Rle_trans; [apply (additive_bound x y R2 gamma u stream Hmargin R2); lra | nra]. }
  split; [apply le_quotient; nra|]. intros e He%at_most_false.
  assert (Hlength : ‖w‖² <= M * (R2 + 2 * R2)) by apply (slow_growth x y R2 gamma u stream Hmargin).
  assert (Hnorm : norm (gamma ⊙ w) <= 3 * R2).
  { apply norm_le; [lra|]. expand. pose proof (square_nonneg gamma).
    apply Rle_trans with (M * (gamma * gamma) * (3 * R2)); nra. }
  rewrite norm_scale in Hnorm; lra.
Qed.

Example root_free_bound_example : satisfiable (@root_free_bound).
Proof. exists Line, R, (fun e => 2 * e), (fun e => e), 4, 1, 2, [1; -1]. calculate. Qed.

(** Cycling through a sample, the margin perceptron stops. It has then made at most
    2/(ηγ) + 2/(ηγ)² updates, and every example has a margin above (1 - η) γ.

    Proof idea: each pass but the last uses up an update.

    @claim margin-perceptron: Cycling through a sample ends, within that many updates and with that
    margin on every example. *)
Theorem margin_perceptron_stops {V : Space} {E} (x : E -> V) y u eta gamma sample :
  0 < gamma -> 0 < eta < 1 -> ‖u‖² <= 1 -> has_margin x y 1 u 0 gamma sample ->
  let L := margin_perceptron x y eta gamma in
  exists count, let w := after L origin (passes sample count) in
    mistakes L w sample = [] /\
    size (mistakes L origin (passes sample count))
    <= 2 / (eta * gamma) + 2 / ((eta * gamma) * (eta * gamma)) /\
    forall e, In e sample -> (1 - eta) * gamma * norm w < y e * ⟨w, x e⟩.
Proof.
  intros Hgamma Heta Hu Hmargin L.
  pose proof (fun count => margin_perceptron_bound x y u eta gamma (passes sample count)
                             Hgamma Heta Hu (fun e He => Hmargin e (in_passes _ _ _ He))) as H.
  destruct (bounded_mistakes_stop L origin sample _ (fun count => proj1 (H count))) as [count Hend].
  exists count. repeat split; [assumption | apply H |].
  intros e He. apply H. now apply (proj1 (no_mistakes _ _ _) Hend).
Qed.

Example margin_perceptron_stops_example : satisfiable (@margin_perceptron_stops).
Proof. exact margin_perceptron_bound_example. Qed.

(** So does the root-free variant, within 3 R²/γ² updates and at a margin above γ/3.

    Proof idea: the same.

    @claim margin-perceptron: The root-free variant ends likewise. *)
Theorem root_free_stops {V : Space} {E} (x : E -> V) y R2 u gamma sample :
  0 < gamma -> 0 <= R2 -> ‖u‖² <= 1 -> has_margin x y R2 u 0 gamma sample ->
  let L := root_free_perceptron x y R2 in
  exists count, let w := after L origin (passes sample count) in
    mistakes L w sample = [] /\
    size (mistakes L origin (passes sample count)) <= 3 * R2 / (gamma * gamma) /\
    forall e, In e sample -> gamma / 3 * norm w < y e * ⟨w, x e⟩.
Proof.
  intros Hgamma HR Hu Hmargin L.
  pose proof (fun count => root_free_bound x y R2 u gamma (passes sample count)
                             Hgamma HR Hu (fun e He => Hmargin e (in_passes _ _ _ He))) as H.
  destruct (bounded_mistakes_stop L origin sample _ (fun count => proj1 (H count))) as [count Hend].
  exists count. repeat split; [assumption | apply H |].
  intros e He. apply H. now apply (proj1 (no_mistakes _ _ _) Hend).
Qed.

Example root_free_stops_example : satisfiable (@root_free_stops).
Proof. exact root_free_bound_example. Qed.
