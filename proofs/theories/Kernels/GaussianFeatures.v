(** * The Gaussian kernel's features

    They are independent on distinct points, so the kernel separates any labelling. And a few terms
    of its series come close to it. *)

From Svmref Require Export Gaussian Farkas.

(** ** Definitions *)

Definition distinct {V : Space} {I} (l : list I) (x : I -> V) : Prop :=
  NoDup l /\ forall i j, In i l -> In j l -> i <> j -> 0 < ‖x i ⊖ x j‖².

(** exp(-g ‖x‖²) exp(-g ‖z‖²) ∑_(j ≤ p) (2g ⟨x, z⟩)^j / j!. The library calls that sum [E1]. *)
Definition truncated_gaussian {V : Space} (g : R) (p : nat) (x z : V) : R :=
  exp (- g * ‖x‖²) * exp (- g * ‖z‖²) * E1 (2 * g * ⟨x, z⟩) p.

Lemma gaussian_factors {V : Space} g (x z : V) :
  gaussian g x z = exp (- g * ‖x‖²) * exp (- g * ‖z‖²) * exp (2 * g * ⟨x, z⟩).
Proof. unfold gaussian. rewrite <- !exp_plus. f_equal. expand. ring. Qed.

(** ** Independence *)

(** Dedekind's argument. Shifting z by t multiplies each exponential by a factor of its own, so a
    difference of two shifts loses the first term and keeps any other that we choose. *)
Lemma exponentials_independent {V : Space} {I} (x : I -> V) l : forall c,
  distinct l x -> (forall z, ∑ i ∈ l, c i * exp ⟨x i, z⟩ = 0) -> forall i, In i l -> c i = 0.
Proof.
  induction l as [|j l IH]; [easy|]. intros c [[Hj Hl]%NoDup_cons_iff Hapart] Hzero.
  assert (Hothers : forall i, In i l -> c i = 0).
  { intros i Hi. set (t := x i ⊖ x j).
    assert (Hlarger : exp ⟨x j, t⟩ < exp ⟨x i, t⟩).
    { apply exp_increasing. assert (H : 0 < ‖t‖²) by (apply Hapart; simpl; auto; congruence).
      revert H. unfold t. expand. lra. }
    enough (c i * (exp ⟨x i, t⟩ - exp ⟨x j, t⟩) = 0) by nra.
    apply (IH (fun i => c i * (exp ⟨x i, t⟩ - exp ⟨x j, t⟩))); [split; auto using in_cons | | easy].
    intros z. generalize (Hzero (z ⊕ t)) (Hzero z). clearbody t. cbn [sum].
    rewrite inner_add_r, exp_plus. intros Hshifted Hplain.
    rewrite (sum_ext _ _ (fun i => c i * exp ⟨x i, z ⊕ t⟩ - exp ⟨x j, t⟩ * (c i * exp ⟨x i, z⟩)))
      by (intros; rewrite inner_add_r, exp_plus; ring).
    rewrite sum_sub, sum_scale. apply (f_equal (Rmult (exp ⟨x j, t⟩))) in Hplain. lra. }
  intros i [<- | Hi]; [|auto]. generalize (Hzero origin). cbn [sum].
  rewrite sum_zero, inner_origin_r, exp_0 by (intros i ->%Hothers; ring). lra.
Qed.

Lemma features_independent {V W : Space} {I} g (phi : V -> W) (l : list I) x c :
  0 < g -> is_feature_map (gaussian g) phi -> distinct l x ->
  ‖combination l c (fun i => phi (x i))‖² = 0 -> forall i, In i l -> c i = 0.
Proof.
  intros Hg Hphi Hdistinct Hnull i Hi. pose proof (exp_pos (- g * ‖x i‖²)).
  enough (c i * exp (- g * ‖x i‖²) = 0) by nra.
  apply (exponentials_independent x l (fun i => c i * exp (- g * ‖x i‖²))); try assumption.
  intros z. set (t := / (2 * g) ⊙ z). apply (Rmult_eq_reg_l (exp (- g * ‖t‖²))), exp_neq_0.
  rewrite Rmult_0_r, <- (null_orthogonal _ (phi t) Hnull), inner_combination_l, <- sum_scale.
  apply sum_ext. intros j _. rewrite <- Hphi, gaussian_factors.
  replace (2 * g * ⟨x j, t⟩) with ⟨x j, z⟩ by (unfold t; expand; field; lra). ring.
Qed.

(** ** The remainder of the exponential series *)

Lemma factorials_multiply a b : (fact a * fact b <= fact (b + a))%nat.
Proof. induction b; simpl; nia. Qed.

Lemma exp_remainder s p :
  Rabs (exp s - E1 s p) <= Rabs s ^ S p / INR (fact (S p)) * exp (Rabs s).
Proof.
  set (first := _ / _).
  assert (Hterm : forall n, Rabs (/ INR (fact (n + S p)) * s ^ (n + S p))
                            <= first * (/ INR (fact n) * Rabs s ^ n)).
  { intros n. pose proof (INR_fact_lt_0 n). pose proof (INR_fact_lt_0 (S p)).
    rewrite Rabs_mult, <- RPow_abs, Rabs_pos_eq by (left; apply Rinv_0_lt_compat, INR_fact_lt_0).
    replace (first * _) with (/ (INR (fact (S p)) * INR (fact n)) * Rabs s ^ (n + S p))
      by (unfold first; rewrite pow_add; field; lra).
    apply Rmult_le_compat_r; [apply pow_le, Rabs_pos|]. apply Rinv_le_contravar; [nra|].
    rewrite <- mult_INR. apply le_INR, factorials_multiply. }
  apply (@Rle_cv_lim (fun n => Rabs (E1 s (n + S p) - E1 s p)) (fun n => first * E1 (Rabs s) n)).
  - unfold E1. induction n as [|n IH].
    + generalize (Hterm 0%nat). cbn [Nat.add sum_f_R0]. by_cases; lra.
    + generalize IH (Hterm (S n)). cbn [Nat.add sum_f_R0]. generalize (Rabs s). intros r.
      by_cases; lra.
  - apply cv_cvabs, CV_minus; [apply CV_shift', E1_cvg | apply constant_converges].
  - apply CV_mult; [apply constant_converges | apply E1_cvg].
Qed.

(** ** Theorems *)

(** On distinct points the Gaussian's Gram matrix is positive definite.

    Proof idea: vᵀ G v = 0 would make ∑ v_i K(x_i, z) vanish for every z. But exponentials with
    different rates are linearly independent.

    @claim gaussian-kernel: On distinct points its Gram matrix is positive definite. *)
Theorem gaussian_positive_definite {V : Space} {I} g (l : list I) (x : I -> V) v i :
  0 < g -> distinct l x -> In i l -> v i <> 0 -> 0 < form l (fun i j => gaussian g (x i) (x j)) v v.
Proof.
  intros Hg Hdistinct Hi Hv. destruct (gaussian_is_kernel V g) as [(W & phi & Hphi) _]; [lra|].
  set (w := combination l v (fun i => phi (x i))). replace (form _ _ _ _) with ‖w‖².
  - destruct (inner_nonneg w); [assumption|]. destruct Hv. eapply features_independent; eauto.
  - unfold w, form. rewrite combination_length. termwise. now rewrite Hphi.
Qed.

Lemma two_distinct : distinct (V := Line) (seq 0 2) INR.
Proof. split; [apply seq_NoDup | calculate]. Qed.

Example gaussian_positive_definite_example : satisfiable (@gaussian_positive_definite).
Proof.
  exists Line, nat, 1, (seq 0 2), INR, (fun _ => 1), 0%nat.
  split; [|split; [apply two_distinct|]]; calculate.
Qed.

(** In any feature space of the Gaussian, every labelling of distinct points has a separator, even
    without a bias.

    Proof idea: a certificate of overlap would be a dependence among the features.

    @claim gaussian-kernel: It separates every labelling of distinct points. *)
Theorem gaussian_separates {V W : Space} g (phi : V -> W) (l : list nat) x y :
  0 < g -> is_feature_map (gaussian g) phi -> distinct l x ->
  (forall i, In i l -> is_label (y i)) -> exists w, separates l (fun i => phi (x i)) y w 0.
Proof.
  intros Hg Hphi Hdistinct Hy.
  set (P := Build_problem W nat l (fun i => phi (x i)) y (fun _ => Infinite) NoBias Hinge).
  destruct (separator_or_overlap P (proj1 Hdistinct))
    as [(lambda & _ & Htotal & _ & Hnull) | (w & b & Hb & H)]; [easy | |].
  - rewrite sum_zero in Htotal; [lra|]. intros i Hi.
    generalize (features_independent g phi l x _ Hg Hphi Hdistinct Hnull i Hi). simpl.
    destruct (Hy i Hi) as [-> | ->]; lra.
  - rewrite Hb in H by reflexivity. eauto.
Qed.

Example gaussian_separates_example : satisfiable (@gaussian_separates).
Proof.
  destruct (gaussian_is_kernel Line 1) as [(W & phi & Hphi) _]; [lra|].
  exists Line, W, 1, phi, (seq 0 2), INR, (pow (-1)). split; [lra|]. split; [assumption|].
  split; [apply two_distinct|]. clear. calculate.
Qed.

(** The series converges to the Gaussian, and within radius R, stopping after j = p changes it by
    at most (2g R²)^(p+1) / (p+1)!.

    Proof idea: the remainder of exp s is at most its first term times exp |s|, and the two factors
    in front cancel exp |s|.

    @claim gaussian-kernel: Its series converges to it, and stopping after j = p changes it by at
    most (2gR²)^(p+1)/(p+1)!. *)
Theorem gaussian_series {V : Space} g R2 p (x z : V) :
  0 <= g -> ‖x‖² <= R2 -> ‖z‖² <= R2 ->
  Un_cv (fun p => truncated_gaussian g p x z) (gaussian g x z) /\
  Rabs (gaussian g x z - truncated_gaussian g p x z) <= (2 * g * R2) ^ S p / INR (fact (S p)).
Proof.
  intros Hg Hx Hz. rewrite gaussian_factors. unfold truncated_gaussian.
  split; [apply CV_mult; [apply constant_converges | apply E1_cvg]|].
  set (s := 2 * g * ⟨x, z⟩). assert (Hs : Rabs s <= g * ‖x‖² + g * ‖z‖²).
  { generalize (inner_nonneg (x ⊖ z)) (inner_nonneg (x ⊕ z)). unfold s. expand. by_cases; nra. }
  rewrite <- exp_plus, <- Rmult_minus_distr_l, Rabs_mult, Rabs_pos_eq by (left; apply exp_pos).
  apply Rle_trans with (exp (- Rabs s) * (Rabs s ^ S p / INR (fact (S p)) * exp (Rabs s))).
  - apply Rmult_le_compat; [left; apply exp_pos | apply Rabs_pos | apply exp_le; lra |].
    apply exp_remainder.
  - rewrite exp_Ropp, Rmult_comm, Rinv_r_simpl_l by apply exp_neq_0.
    apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat, INR_fact_lt_0|].
    apply pow_incr. split; [apply Rabs_pos | nra].
Qed.

Example gaussian_series_example : satisfiable (@gaussian_series).
Proof. exists Line, (1 / 2), 1, 3%nat, 1, (-1). calculate. Qed.
