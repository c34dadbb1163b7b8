(** * The hard margin is the largest margin *)

From Svmref Require Export Bias Margin.

Section Rescaling.
  Context {V : Space} {I : Type} (P : problem V I) (Hhard : hard_margin P).

  Lemma hard_feasible w b :
    feasible P w b <-> (bias P = NoBias -> b = 0) /\ forall i, In i (rows P) -> 1 <= margin P w b i.
  Proof.
    split; intros [Hb Hm]; (split; [assumption|]); intros i Hi; specialize (Hm i Hi);
      now rewrite (Hhard i Hi) in *.
  Qed.

  Lemma hard_primal w b : bias P <> Penalized -> primal P w b = ‖w‖² / 2.
  Proof.
    intros Hbias. unfold primal, total_penalty, bias_penalty.
    rewrite sum_zero by (intros i Hi; now rewrite Hhard). destruct (bias P); (lra || easy).
  Qed.

  (** Margins of at least t become margins of at least 1 on dividing by t. *)
  Lemma rescaled_feasible u beta t :
    0 < t -> (bias P = NoBias -> beta = 0) -> (forall i, In i (rows P) -> t <= margin P u beta i) ->
    feasible P (/ t ⊙ u) (/ t * beta).
  Proof.
    intros Ht Hb Hm. apply hard_feasible. split; [intros E; rewrite (Hb E); ring|].
    intros i Hi. specialize (Hm i Hi). unfold margin in *. rewrite score_scale.
    pose proof (Rinv_0_lt_compat t Ht). rewrite <- (Rinv_l t) by lra. nra.
  Qed.

  (** So they cannot be had with a vector shorter than t times the optimal one. *)
  Lemma optimum_is_shortest w b u beta t :
    bias P <> Penalized -> optimal P w b ->
    0 < t -> (bias P = NoBias -> beta = 0) -> (forall i, In i (rows P) -> t <= margin P u beta i) ->
    t * norm w <= norm u.
  Proof.
    intros Hbias [_ Hbest] Ht Hb Hm. specialize (Hbest _ _ (rescaled_feasible u beta t Ht Hb Hm)).
    rewrite !hard_primal in Hbest by assumption.
    assert (Hnorm : norm w <= norm (/ t ⊙ u)) by (apply sqrt_le_1_alt; lra).
    rewrite norm_scale in Hnorm by (left; now apply Rinv_0_lt_compat).
    replace (norm u) with (t * (/ t * norm u)) by (field; lra). nra.
  Qed.
End Rescaling.

(** The hard-margin problem is feasible exactly when the sample is strictly separable.

    Proof idea: divide a separator by its least margin.

    @claim svm-hard-margin: The problem is feasible if and only if the sample is separable.
    @claim lp-separability: A finite sample is strictly separable if and only if y·f(x) ≥ 1 is
    feasible, with or without bias. *)
Theorem feasible_iff_separable {V I} (P : problem V I) :
  hard_margin P ->
  (exists w b, feasible P w b) <->
  (exists w b, (bias P = NoBias -> b = 0) /\ separates (rows P) (point P) (label P) w b).
Proof.
  intros Hhard. split.
  - intros (w & b & [Hb Hm]%hard_feasible); [|assumption]. exists w, b. split; [assumption|].
    intros i Hi. specialize (Hm i Hi). unfold margin in Hm. lra.
  - intros (w & b & Hb & (t & Ht & Hm)%positive_floor).
    exists (/ t ⊙ w), (/ t * b). now apply rescaled_feasible.
Qed.

Example feasible_iff_separable_example : satisfiable (@feasible_iff_separable).
Proof. exists Line, bool, (two_points Infinite). calculate. Qed.

(** At the optimum the functional margin is 1, the geometric margin is 1/‖w‖, and no classifier has
    a larger one.

    Proof idea: a rival with a larger geometric margin, rescaled to functional margin 1, would be
    feasible and shorter. The optimum is its own rival, which pins its functional margin to 1.

    @claim svm-hard-margin: At an optimum with w ≠ 0 the functional margin is 1, the geometric
    margin is 1/‖w‖, and no classifier has a larger one. *)
Theorem largest_margin {V I} (P : problem V I) w b :
  hard_margin P -> bias P <> Penalized -> rows P <> [] -> optimal P w b -> 0 < ‖w‖² ->
  let geometric := geometric_margin (rows P) (point P) (label P) in
  functional_margin (rows P) (point P) (label P) w b = 1 /\
  geometric w b = 1 / norm w /\
  forall u beta, 0 < ‖u‖² -> (bias P = NoBias -> beta = 0) -> geometric u beta <= 1 / norm w.
Proof.
  intros Hhard Hbias Hrows Hoptimal Hw%norm_positive. unfold geometric_margin.
  set (functional := functional_margin (rows P) (point P) (label P)).
  assert (Hrival : forall u beta,
            (bias P = NoBias -> beta = 0) -> functional u beta * norm w <= norm u).
  { intros u beta Hb. destruct (Rle_lt_dec (functional u beta) 0).
    - pose proof (norm_nonneg u). nra.
    - apply (optimum_is_shortest P Hhard w b u beta); auto. apply minimum_le. }
  destruct (proj1 (hard_feasible P Hhard w b) (proj1 Hoptimal)) as [Hb Hm].
  assert (Hone : functional w b = 1).
  { apply Rle_antisym; [specialize (Hrival w b Hb); nra|].
    destruct (minimum_attained (rows P) (margin P w b) Hrows) as (i & Hi & E).
    change (1 <= minimum (rows P) (margin P w b)). rewrite E. auto. }
  repeat split; [assumption | now rewrite Hone |].
  intros u beta Hu%norm_positive Hbeta. specialize (Hrival u beta Hbeta).
  apply (Rmult_le_reg_r (norm u * norm w)); [nra|]. field_simplify; lra.
Qed.

Example largest_margin_example : satisfiable (@largest_margin).
Proof.
  exists Line, bool, (two_points Infinite), 2, (-1).
  do 3 (split; [calculate|]). split; [apply two_points_optimal | calculate].
Qed.

(** With both labels present, the hard margin's free bias is unique.

    Proof idea: halfway between two optimal biases every margin exceeds 1, so w could shrink. Only
    w = 0 cannot, and that does not separate two labels.

    @claim svm-uniqueness: The hard margin's bias is unique when both labels occur. *)
Theorem hard_bias_unique {V I} (P : problem V I) w b w' b' plus minus :
  well_posed P -> hard_margin P -> bias P = Free ->
  In plus (rows P) -> label P plus = 1 -> In minus (rows P) -> label P minus = -1 ->
  optimal P w b -> optimal P w' b' -> b = b'.
Proof.
  intros HP Hhard Hbias Hplus Yplus Hminus Yminus Hw Hw'.
  destruct (weights_unique P _ _ _ _ HP Hw Hw') as [Hsame _].
  destruct (same_weights P w w' b' Hsame (proj1 Hw')) as [[_ Hm']%hard_feasible _]; [|assumption].
  destruct (proj1 (hard_feasible P Hhard w b) (proj1 Hw)) as [_ Hm].
  assert (Hnonzero : 0 < norm w).
  { apply norm_positive. destruct (inner_nonneg w) as [|Hnull]; [assumption|].
    generalize (Hm _ Hplus) (Hm _ Hminus). unfold margin, score.
    rewrite Yplus, Yminus, !(null_orthogonal w (point P _)) by auto. lra. }
  assert (Hshrink : (1 + Rabs (b - b') / 2) * norm w <= norm w).
  { apply (optimum_is_shortest P Hhard w b w ((b + b') / 2)); try congruence; [by_cases; lra|].
    intros i Hi. generalize (Hm i Hi) (Hm' i Hi). unfold margin, score.
    destruct (HP i Hi) as [[-> | ->] _]; by_cases; lra. }
  revert Hshrink. by_cases; nra.
Qed.

Example hard_bias_unique_example : satisfiable (@hard_bias_unique).
Proof.
  exists Line, bool, (two_points Infinite), 2, (-1), 2, (-1), true, false.
  do 7 (split; [calculate|]). auto using two_points_optimal.
Qed.
