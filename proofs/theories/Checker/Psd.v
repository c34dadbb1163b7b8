(** * The certificate of "PSD"

    A symmetric matrix M is PSD if M = L D Lᵀ + E, where D is diagonal and nonnegative and E is
    diagonally dominant. L and D may come from anywhere: a floating-point Cholesky factorisation
    leaves a small E, exact elimination leaves E = 0. The test computes E exactly. *)

From Svmref Require Export Closure Rationals.

(** ** Definitions *)

(** The diagonal of D and the rows of L. Missing entries are 0. *)
Record factorisation := { pivots : list Q; factor_rows : list (list Q) }.

(** ∑ d_k u_k v_k. *)
Fixpoint weighted_dot (d u v : list Q) : Q :=
  match d, u, v with
  | c :: d', a :: u', b :: v' => qadd (c * (a * b)) (weighted_dot d' u' v')
  | _, _, _ => 0%Q
  end.

Definition factored (F : factorisation) (i j : nat) : Q :=
  weighted_dot (pivots F) (nth i (factor_rows F) []) (nth j (factor_rows F) []).

Definition certifies_psd (F : factorisation) (n : nat) (M : nat -> nat -> Q) : bool :=
  let E i j := qsub (M i j) (factored F i j) in
  forallb (qle 0) (pivots F) &&
  forallb (fun i => qle (qsum (seq 0 n) (fun j => qabs (E i j))) (2 * E i i)) (seq 0 n).

(** ** Soundness *)

(** Gershgorin: |v_i v_j| ≤ (v_i² + v_j²) / 2, so the diagonal pays for all the rest. *)
Lemma dominant_is_psd n (E : nat -> nat -> R) :
  let l := seq 0 n in
  (forall i j, In i l -> In j l -> E i j = E j i) ->
  (forall i, In i l -> ∑ j ∈ l, Rabs (E i j) <= 2 * E i i) -> psd l E.
Proof.
  intros l Hsym Hdominant. split; [assumption|]. intros v.
  set (rows := ∑ i ∈ l, ∑ j ∈ l, v i * v i * Rabs (E i j)).
  assert (Hcolumns : ∑ i ∈ l, ∑ j ∈ l, v j * v j * Rabs (E i j) = rows).
  { rewrite sum_swap. unfold rows. termwise. now rewrite Hsym. }
  set (diagonal := ∑ i ∈ l, ∑ j ∈ l, delta i j * (2 * (v i * v i * E i j))).
  assert (Hpaid : rows <= diagonal).
  { apply sum_le. intros i Hi. unfold l at 2. rewrite sum_scale, sum_delta by now apply in_range.
    specialize (Hdominant i Hi). pose proof (square_nonneg (v i)). nra. }
  enough (diagonal <= form l E v v + (rows + rows) * / 2) by lra.
  rewrite <- Hcolumns at 1. unfold diagonal, rows, form.
  rewrite <- sum_add, <- sum_scale_r, <- sum_add. apply sum_le. intros i _.
  rewrite <- sum_add, <- sum_scale_r, <- sum_add. apply sum_le. intros j _.
  pose proof (square_nonneg (v i + v j)). pose proof (square_nonneg (v i - v j)).
  destruct (Nat.eq_dec i j)
    as [<- | Hne]; [rewrite delta_same | rewrite delta_other by assumption];
    by_cases; nra.
Qed.

Lemma weighted_dot_kernel d :
  forallb (qle 0) d = true -> is_kernel (fun u v => ⟦weighted_dot d u v⟧).
Proof.
  induction d as [|c d IH]; cbn [forallb]; to_reals.
  - intros _. apply (kernel_ext (fun _ _ => 0)); [apply kernel_const; lra|].
    intros. apply real_integer.
  - intros [Hc Hd]. set (head u := ⟦hd 0%Q u⟧).
    apply (kernel_ext (fun u v => ⟦c⟧ * (head u * head v) + ⟦weighted_dot d (tl u) (tl v)⟧)).
    + apply kernel_add; [|apply (kernel_compose (@tl Q) _ (IH Hd))].
      apply kernel_scale, (kernel_compose head _ product_is_kernel). assumption.
    + assert (Hl : forall v, weighted_dot d [] v = 0%Q) by now destruct d.
      assert (Hr : forall u, weighted_dot d u [] = 0%Q) by now destruct d, u.
      intros [|a u] [|b v]; unfold head; simpl; rewrite ?Hl, ?Hr; to_reals; ring.
Qed.

(** The certificate of "PSD" is sound, whatever the factorisation.

    Proof idea: L D Lᵀ is a Gram matrix, a dominant matrix is PSD, and so is their sum.

    @claim kernel-definition: A symmetric matrix that is LDLᵀ with D ≥ 0, up to a diagonally
    dominant remainder, is PSD; an executable test of this is sound. *)
Theorem certifies_psd_sound F n M :
  (forall i j, ⟦M i j⟧ = ⟦M j i⟧) -> certifies_psd F n M = true ->
  psd (seq 0 n) (fun i j => ⟦M i j⟧).
Proof.
  intros Hsym [Hpivots Hrows]%andb_true_iff. rewrite forallb_forall in Hrows.
  assert (HF : psd (seq 0 n) (fun i j => ⟦factored F i j⟧)).
  { apply (kernel_grams_psd _ (weighted_dot_kernel _ Hpivots)). }
  assert (HE : psd (seq 0 n) (fun i j => ⟦qsub (M i j) (factored F i j)⟧)).
  { apply dominant_is_psd.
    - intros i j Hi Hj. now rewrite !real_sub, Hsym, (proj1 HF i j).
    - intros i Hi. generalize (Hrows i Hi). rewrite qle_true, real_sum, Q2R_mult, real_integer.
      apply Rle_trans, Req_le. termwise. now rewrite real_abs. }
  split; [auto|]. intros v.
  apply (Rle_trans _ _ _ (Rplus_le_le_0_compat _ _ (proj2 HF v) (proj2 HE v))), Req_le.
  unfold form. do 2 (rewrite <- sum_add; termwise). rewrite real_sub. ring.
Qed.

(** The singular matrix of ones is 1 · (1, 1)(1, 1)ᵀ. *)
Example certifies_psd_sound_example : satisfiable (@certifies_psd_sound).
Proof.
  now exists {| pivots := [1%Q]; factor_rows := [[1%Q]; [1%Q]] |}, 2%nat, (fun _ _ => 1%Q).
Qed.
