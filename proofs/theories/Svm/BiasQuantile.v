(** * The optimal biases are a weighted quantile

    [Bias.v] reads the optimal biases off α. They can also be found from w alone, which is how the
    Python checker does it: under hinge loss they are a quantile of the breakpoints
    t_i = y_i - ⟨w, x_i⟩. With one common C and p positive rows, that is the interval from the p-th
    to the (p+1)-th smallest t. *)

From Svmref Require Export Uniqueness Margin.

Section Quantile.
  Context {I : Type} (l : list I) (C t : I -> R) (level : R).

  (** ** Definitions *)

  Definition mass_up_to (b : R) : R := ∑ i ∈ l, C i * indicator (at_most (t i) b).
  Definition mass_below (b : R) : R := ∑ i ∈ l, C i * indicator (negb (at_most b (t i))).
  Definition is_quantile (b : R) : Prop := mass_below b <= level <= mass_up_to b.

  (** A convex, piecewise linear function, with slope [mass_up_to b - level] just right of b and
      [mass_below b - level] just left of it. *)
  Definition ramps (b : R) : R := ∑ i ∈ l, C i * Rmax 0 (b - t i) - level * b.

  (** ** A quantile is where the slope changes sign *)

  Lemma ramps_above_tangent b b' (counted : I -> bool) :
    (forall i, In i l -> 0 <= C i) ->
    (forall i, if counted i then t i <= b else b <= t i) ->
    ramps b + (∑ i ∈ l, C i * indicator (counted i) - level) * (b' - b) <= ramps b'.
  Proof.
    intros HC Hcounted. unfold ramps. rewrite Rmult_minus_distr_r, <- sum_scale_r.
    enough (∑ i ∈ l, (C i * Rmax 0 (b - t i) + C i * indicator (counted i) * (b' - b))
            <= ∑ i ∈ l, C i * Rmax 0 (b' - t i)) by (rewrite sum_add in *; lra).
    apply sum_le. intros i Hi%HC. specialize (Hcounted i).
    destruct (counted i); simpl; by_cases; nra.
  Qed.

  (** Up to the nearest other breakpoint, the function follows its tangents. *)
  Lemma ramps_nearby b : exists d, 0 < d /\
    ramps (b + d) = ramps b + (mass_up_to b - level) * d /\
    ramps (b - d) = ramps b - (mass_below b - level) * d.
  Proof.
    destruct (positive_floor l (fun i => if Req_EM_T (t i) b then 1 else Rabs (t i - b)))
      as (d & Hd & Hnear); [intros i _; destruct (Req_EM_T _ _); by_cases; lra|].
    exists d. split; [assumption|]. unfold ramps, mass_up_to, mass_below. split.
    - rewrite (sum_ext l _ (fun i => C i * Rmax 0 (b - t i)
                                     + C i * indicator (at_most (t i) b) * d)).
      + rewrite sum_add, sum_scale_r. ring.
      + intros i Hi. rewrite Rmult_assoc, <- Rmult_plus_distr_l. f_equal. generalize (Hnear i Hi).
        destruct (Req_EM_T _ _), (at_most_spec (t i) b); simpl; by_cases; lra.
    - rewrite (sum_ext l _ (fun i => C i * Rmax 0 (b - t i)
                                     - C i * indicator (negb (at_most b (t i))) * d)).
      + rewrite sum_sub, sum_scale_r. ring.
      + intros i Hi. rewrite Rmult_assoc, <- Rmult_minus_distr_l. f_equal. generalize (Hnear i Hi).
        destruct (Req_EM_T _ _), (at_most_spec b (t i)); simpl; by_cases; lra.
  Qed.

  Lemma quantile_minimises b :
    (forall i, In i l -> 0 <= C i) -> (forall b', ramps b <= ramps b') <-> is_quantile b.
  Proof.
    intros HC. split.
    - intros Hleast. destruct (ramps_nearby b) as (d & Hd & Hright & Hleft).
      generalize (Hleast (b + d)) (Hleast (b - d)). rewrite Hright, Hleft. split; nra.
    - unfold is_quantile, mass_below, mass_up_to.
      intros [Hbelow Hupto] b'. destruct (Rle_lt_dec b b').
      + eapply Rle_trans; [|apply (ramps_above_tangent b b' (fun i => at_most (t i) b) HC)]; [nra|].
        intros i. destruct (at_most_spec (t i) b); lra.
      + eapply Rle_trans; [|apply (ramps_above_tangent b b' (fun i => negb (at_most b (t i))) HC)];
          [nra|].
        intros i. destruct (at_most_spec b (t i)); simpl; lra.
  Qed.
End Quantile.

(** With finite costs, hinge loss and a free bias: given the optimal w, a bias b' is optimal exactly
    when the costs of the rows with t_i < b' total at most, and those with t_i ≤ b' at least, the
    costs of the positive rows.

    Proof idea: as a function of b, the objective is [ramps] plus a constant.

    @claim svm-uniqueness: Given the optimal w, the optimal soft-margin biases are exactly a
    C-weighted quantile of y − ⟨w,x⟩. *)
Theorem bias_is_quantile {V I} (P : problem V I) C w b b' :
  well_posed P -> bias P = Free -> loss P = Hinge ->
  (forall i, In i (rows P) -> cost P i = Finite (C i)) -> optimal P w b ->
  let t i := label P i - ⟨w, point P i⟩ in
  let positive_costs := ∑ i ∈ rows P, C i * ((1 + label P i) / 2) in
  optimal P w b' <-> is_quantile (rows P) C t positive_costs b'.
Proof.
  intros HP Hbias Hloss HC Hoptimal t level. rewrite <- quantile_minimises.
  2: { intros i Hi. generalize (proj2 (HP i Hi)). now rewrite HC. }
  assert (Hfeasible : forall beta, feasible P w beta).
  { split; [congruence | intros i Hi; now rewrite HC]. }
  assert (Hprimal : forall beta, primal P w beta
            = ‖w‖² / 2 + (ramps (rows P) C t level beta
                          + ∑ i ∈ rows P, C i * ((1 + label P i) / 2) * t i)).
  { intros beta. unfold primal, bias_penalty, ramps, level. rewrite Hbias, Rplus_0_r. f_equal.
    rewrite <- sum_scale_r, <- sum_sub, <- sum_add. apply sum_ext. intros i Hi.
    rewrite HC, Hloss by assumption. unfold penalty, hinge, margin, score, t.
    set (s := ⟨w, point P i⟩).
    replace (Rmax 0 (1 - _))
      with (Rmax 0 (beta - (label P i - s)) - (1 + label P i) / 2 * (beta - (label P i - s)));
        [ring|].
    destruct (HP i Hi) as [[-> | ->] _]; by_cases; lra. }
  split.
  - intros [_ Hleast] beta. generalize (Hleast w beta (Hfeasible beta)). rewrite !Hprimal. lra.
  - intros Hleast. split; [apply Hfeasible|]. intros w' beta Hw'.
    apply Rle_trans with (primal P w b); [|now apply Hoptimal].
    specialize (Hleast b). rewrite !Hprimal. lra.
Qed.

Example bias_is_quantile_example : satisfiable (@bias_is_quantile).
Proof.
  exists Line, bool, (two_points (Finite 1)), (fun _ => 1),
    (weights (two_points (Finite 1)) (fun _ => 1)), (-1), 0.
  do 4 (split; [calculate|]). split; [apply kkt_optimal; calculate | trivial].
Qed.
