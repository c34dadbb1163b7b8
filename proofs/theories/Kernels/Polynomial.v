(** * Polynomial kernels

    ⟨x, z⟩^d and (1 + ⟨x, z⟩)^d are inner products of monomials, with multinomial weights. *)

From Svmref Require Export Closure.

(** ** Definitions *)

(** All ways to share the degree d among n variables. *)
Fixpoint exponents (n d : nat) : list (list nat) :=
  match n with
  | O => match d with O => [[]] | S _ => [] end
  | S fewer => flat_map (fun j => map (cons j) (exponents fewer (d - j))) (seq 0 (S d))
  end.

(** x_0^e_0 · x_1^e_1 ⋯ *)
Fixpoint monomial (e : list nat) (x : nat -> R) : R :=
  match e with [] => 1 | j :: rest => x 0%nat ^ j * monomial rest (fun i => x (S i)) end.

Fixpoint factorials (e : list nat) : R :=
  match e with [] => 1 | j :: rest => INR (fact j) * factorials rest end.

Definition multinomial (d : nat) (e : list nat) : R := INR (fact d) / factorials e.

Definition monomial_features (n d : nat) (x : Rn n) : Coordinates (exponents n d) :=
  fun e => sqrt (multinomial d e) * monomial e x.

(** (1, x_0, x_1, ...) *)
Definition with_one {n} (x : Rn n) : Rn (S n) := fun j => match j with O => 1 | S i => x i end.

Fixpoint choose (n k : nat) : nat :=
  match k, n with
  | O, _ => 1
  | S _, O => 0
  | S k', S n' => choose n' k' + choose n' k
  end.

(** ** The multinomial theorem *)

Lemma sum_first n f : sum (seq 0 (S n)) f = f 0%nat + ∑ j ∈ seq 0 n, f (S j).
Proof. cbn [seq sum]. now rewrite <- seq_shift, sum_map. Qed.

Lemma sum_flat_map {I J} (g : I -> list J) l f : sum (flat_map g l) f = ∑ i ∈ l, sum (g i) f.
Proof. induction l; simpl; [|rewrite sum_app]; congruence. Qed.

Lemma sum_up_to f d : sum_f_R0 f d = sum (seq 0 (S d)) f.
Proof. induction d; [simpl; ring|]. rewrite seq_S, sum_app, <- IHd. simpl. ring. Qed.

Lemma factorials_positive e : 0 < factorials e.
Proof. induction e; simpl; [lra | auto using Rmult_lt_0_compat, INR_fact_lt_0]. Qed.

Lemma multinomial_theorem n : forall d (x z : nat -> R),
  (∑ j ∈ seq 0 n, x j * z j) ^ d
  = ∑ e ∈ exponents n d, multinomial d e * (monomial e x * monomial e z).
Proof.
  induction n as [|n IH]; intros d x z.
  { destruct d; unfold multinomial; simpl; lra. }
  rewrite sum_first, binomial, sum_up_to. cbn [exponents]. rewrite sum_flat_map.
  apply sum_ext. intros j _.
  rewrite sum_map, (IH _ (fun i => x (S i)) (fun i => z (S i))), <- sum_scale.
  apply sum_ext. intros e _. unfold multinomial, Binomial.C. cbn [monomial factorials].
  rewrite Rpow_mult_distr. pose proof (factorials_positive e).
  field. repeat split; (apply INR_fact_neq_0 || lra).
Qed.

(** ** Counting monomials *)

Lemma choose_too_many n k : (n < k)%nat -> choose n k = 0%nat.
Proof. revert k. induction n; intros [|k] H; simpl; rewrite ?IHn; lia. Qed.

(** A monomial either lacks the first variable, or is that variable times one of lower degree. *)
Lemma exponents_pascal n d :
  length (exponents (S n) (S d)) = (length (exponents n (S d)) + length (exponents (S n) d))%nat.
Proof.
  cbn [exponents]. change (seq 0 (S (S d))) with (0%nat :: seq 1 (S d)). rewrite <- seq_shift.
  generalize (seq 0 (S d)). intros l. cbn [flat_map]. rewrite app_length, map_length. f_equal.
  induction l as [|j l IH]; cbn [map flat_map]; [reflexivity|].
  now rewrite !app_length, !map_length, IH.
Qed.

Lemma exponents_count n : forall d, length (exponents n d) = choose (n + d - 1) d.
Proof.
  induction n as [|n IHn].
  { intros [|d]; [reflexivity|]. now rewrite choose_too_many by lia. }
  induction d as [|d IHd].
  - simpl. rewrite app_nil_r, map_length, IHn. now destruct (n + 0 - 1)%nat, (n + 0 - 0)%nat.
  - rewrite exponents_pascal, IHn, IHd.
    replace (S n + S d - 1)%nat with (S (n + d)) by lia.
    replace (n + S d - 1)%nat with (n + d)%nat by lia.
    replace (S n + d - 1)%nat with (n + d)%nat by lia. simpl. lia.
Qed.

(** ** Theorems *)

(** ⟨x, z⟩^d on ℝⁿ has C(n + d - 1, d) monomial features.

    Proof idea: the multinomial theorem.

    @claim polynomial-kernel: ⟨x,z⟩^d is the inner product of C(n+d−1, d) monomials with multinomial
    weights. *)
Theorem homogeneous_features n d :
  is_feature_map (fun x z : Rn n => ⟨x, z⟩ ^ d) (monomial_features n d) /\
  length (exponents n d) = choose (n + d - 1) d.
Proof.
  split; [|apply exponents_count]. intros x z. simpl. rewrite multinomial_theorem.
  apply sum_ext. intros e _. unfold monomial_features.
  rewrite <- (sqrt_sqrt (multinomial d e)) at 1; [ring|].
  left. apply Rdiv_lt_0_compat; [apply INR_fact_lt_0 | apply factorials_positive].
Qed.

Example homogeneous_features_example : satisfiable (@homogeneous_features).
Proof. now exists 2%nat, 2%nat. Qed.

(** In the plane, ⟨x, z⟩² has the features (x₁², √2 x₁x₂, x₂²).

    Proof idea: multiply out.

    @claim polynomial-kernel: In the plane, (x₁², √2·x₁x₂, x₂²) is a feature map of ⟨x,z⟩². *)
Theorem quadratic_features :
  is_feature_map (V := Concat Line Plane) (fun x z : Plane => ⟨x, z⟩ ^ 2)
    (fun x => (fst x ^ 2, (sqrt 2 * fst x * snd x, snd x ^ 2))).
Proof.
  intros [a b] [c d]. simpl. assert (H : sqrt 2 * sqrt 2 = 2) by (apply sqrt_sqrt; lra). ring [H].
Qed.

Example quadratic_features_example : satisfiable (@quadratic_features).
Proof. trivial. Qed.

Lemma inner_with_one n (x z : Rn n) : ⟨with_one x, with_one z⟩ = 1 + ⟨x, z⟩.
Proof. cbn [inner Rn Coordinates]. rewrite sum_first. simpl. ring. Qed.

(** (1 + ⟨x, z⟩)^d has C(n + d, d) monomial features.

    Proof idea: it is the homogeneous kernel of (1, x).

    @claim polynomial-kernel: (1 + ⟨x,z⟩)^d is the inner product of C(n+d, d) such monomials. *)
Theorem inhomogeneous_features n d :
  is_feature_map (fun x z : Rn n => (1 + ⟨x, z⟩) ^ d)
    (fun x => monomial_features (S n) d (with_one x)) /\
  length (exponents (S n) d) = choose (n + d) d.
Proof.
  destruct (homogeneous_features (S n) d) as [Hfeatures ->]. split; [|f_equal; lia].
  intros x z. now rewrite <- Hfeatures, inner_with_one.
Qed.

Example inhomogeneous_features_example : satisfiable (@inhomogeneous_features).
Proof. now exists 2%nat, 2%nat. Qed.

(** (γ ⟨x, z⟩ + c)^d is a kernel on any space, for γ, c ≥ 0.

    Proof idea: scale, shift, and multiply d times.

    @claim polynomial-kernel: (γ⟨x,z⟩ + c)^d is a kernel for all γ, c ≥ 0. *)
Theorem polynomial_is_kernel (V : Space) gamma c d :
  0 <= gamma -> 0 <= c -> is_kernel (fun x z : V => (gamma * ⟨x, z⟩ + c) ^ d).
Proof.
  intros Hgamma Hc. apply kernel_pow, kernel_shift, kernel_scale; try assumption.
  apply (kernel_of_features (fun x => x)).
Qed.

Example polynomial_is_kernel_example : satisfiable (@polynomial_is_kernel).
Proof. exists (Rn 13), (1 / 13), 1, 3%nat. calculate. Qed.

(** The degree must be an integer: √⟨x, z⟩ is no kernel, even on the positive quadrant.

    Proof idea: on (1, 0), (1, 1), (0, 1), the vector (1, -1, 1) gives √2 - 2 < 0.

    @claim polynomial-kernel: Degree 1/2 is refuted on (1,0), (1,1), (0,1). *)
Theorem half_degree_refuted :
  let points : list Plane := [(1, 0); (1, 1); (0, 1)] in
  ~ psd points (fun x z => sqrt ⟨x, z⟩).
Proof.
  intros points [_ H]. specialize (H (fun x => 3 - 2 * (fst x + snd x))). revert H.
  unfold form. simpl. rewrite !Rmult_0_l, !Rmult_1_l, !Rplus_0_l, !Rplus_0_r, sqrt_0, sqrt_1.
  assert (sqrt (1 + 1) < 1 + 1) by (apply sqrt_less; lra). lra.
Qed.

Example half_degree_refuted_example : satisfiable (@half_degree_refuted).
Proof. trivial. Qed.
