(** * When the perceptron stops

    Cycling through a finite sample reaches a pass without updates exactly when the sample is
    strictly separable. *)

From Svmref Require Export MistakeBound Margin.

(** ** Definitions *)

Definition passes {E} (sample : list E) (count : nat) : list E := concat (repeat sample count).

Definition stops {State E} (L : learner State E) (start : State) (sample : list E) : Prop :=
  exists count, mistakes L (after L start (passes sample count)) sample = [].

(** ** A mistake bound is a budget of passes *)

Lemma in_passes {E} (sample : list E) count e : In e (passes sample count) -> In e sample.
Proof. now intros (l & ->%repeat_spec & He)%in_concat. Qed.

(** Every pass before a clean one uses up a mistake. *)
Lemma bounded_mistakes_stop {State E} (L : learner State E) start sample bound :
  (forall count, size (mistakes L start (passes sample count)) <= bound) -> stops L start sample.
Proof.
  intros Hbound.
  assert (H : forall count s,
            stops L s sample \/ INR count <= size (mistakes L s (passes sample count))).
  { induction count as [|count IH]; intros s; [right; apply size_nonneg|].
    destruct (mistakes L s sample) as [|e rest] eqn:Hpass; [left; now exists 0%nat|].
    destruct (IH (after L s sample)) as [[more Hclean] | Hmany].
    - left. exists (S more). unfold passes. simpl. now rewrite after_app.
    - right. rewrite S_INR. unfold passes in *. simpl.
      rewrite mistakes_app, size_app, Hpass, size_cons.
      pose proof (size_nonneg rest). lra. }
  destruct (exceeded bound) as [count Hcount]. specialize (Hbound count).
  destruct (H count start); [assumption | lra].
Qed.

(** A separator of a finite sample has some margin, and the sample has some radius. *)
Lemma separator_has_margin {V : Space} {E} (x : E -> V) y sample w b :
  (forall e, In e sample -> is_label (y e)) -> separates sample x y w b ->
  exists R2 c, 0 <= R2 /\ forall count, has_margin x y R2 (c ⊙ w) (c * b) 1 (passes sample count).
Proof.
  intros Hlabels (t & Ht & Hfloor)%positive_floor. exists (∑ e ∈ sample, ‖x e‖²), (/ t).
  split; [apply sum_nonneg; intros; apply inner_nonneg|].
  intros count e He%in_passes. repeat split; [auto | |].
  - apply (term_le_sum sample (fun e => ‖x e‖²)); auto using inner_nonneg.
  - rewrite score_scale, <- (Rinv_l t) by lra. specialize (Hfloor e He).
    pose proof (Rinv_0_lt_compat t Ht). nra.
Qed.

(** ** Theorems *)

(** The perceptron stops exactly on samples that a plane through the origin separates.

    Proof idea: after a clean pass, w is a separator. Conversely a separator gives a mistake bound.

    @claim perceptron-termination: Without bias, cycling reaches an update-free pass if and only if
    the sample is strictly separable. *)
Theorem stops_iff_separable {V : Space} {E} (x : E -> V) y sample :
  (forall e, In e sample -> is_label (y e)) ->
  stops (perceptron x y) origin sample <-> exists w, separates sample x y w 0.
Proof.
  intros Hlabels. split.
  - intros [count Hclean]. rewrite no_mistakes in Hclean. eexists. intros e He.
    unfold score. rewrite Rplus_0_r. apply at_most_false, (Hclean e He).
  - intros [w (R2 & c & HR & Hmargin)%separator_has_margin]; [|assumption].
    rewrite Rmult_0_r in Hmargin. apply (bounded_mistakes_stop _ _ _ (R2 * ‖c ⊙ w‖²)). intros count.
    generalize (additive_bound x y _ _ _ _ (Hmargin count) 0). unfold perceptron. lra.
Qed.

Example stops_iff_separable_example : satisfiable (@stops_iff_separable).
Proof. exists Line, R, (fun e => e), (fun e => e), [1; -1]. calculate. Qed.

(** With a bias, it stops exactly on samples that any plane separates.

    Proof idea: the same, with the bound for the bias.

    @claim perceptron-termination: The same with a bias. *)
Theorem biased_stops_iff_separable {V : Space} {E} (x : E -> V) y c sample :
  0 < c -> (forall e, In e sample -> is_label (y e)) ->
  stops (biased_perceptron x y c) (origin, 0) sample <-> exists w b, separates sample x y w b.
Proof.
  intros Hc Hlabels. split.
  - intros [count Hclean]. rewrite no_mistakes in Hclean. eexists _, _. intros e He.
    apply at_most_false, (Hclean e He).
  - intros (w & b & (R2 & t & HR & Hmargin)%separator_has_margin); [|assumption].
    eapply bounded_mistakes_stop. intros count.
    exact (biased_mistake_bound x y c _ _ _ _ Hc HR (Hmargin count)).
Qed.

Example biased_stops_iff_separable_example : satisfiable (@biased_stops_iff_separable).
Proof. exists Line, R, (fun e => e + 2), (fun e => e), 1, [1; -1]. calculate. Qed.
