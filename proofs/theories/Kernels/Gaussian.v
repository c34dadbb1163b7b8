(** * The Gaussian kernel

    exp(-g ‖x - z‖²) = exp(-g ‖x‖²) exp(-g ‖z‖²) exp(2g ⟨x, z⟩), and the last factor is a limit of
    polynomials in ⟨x, z⟩ with nonnegative coefficients. *)

From Svmref Require Export Closure.

(** ** Definitions *)

Definition gaussian {V : Space} (g : R) (x z : V) : R := exp (- g * ‖x ⊖ z‖²).

(** ** Limits of kernels *)

Lemma constant_converges c : Un_cv (fun _ => c) c.
Proof. intros eps Heps. exists 0%nat. intros. now rewrite R_dist_eq. Qed.

Lemma sum_converges {I} (l : list I) (f : nat -> I -> R) limit :
  (forall i, Un_cv (fun n => f n i) (limit i)) -> Un_cv (fun n => sum l (f n)) (sum l limit).
Proof. intros H. induction l; simpl; [apply constant_converges | now apply CV_plus]. Qed.

(** A pointwise limit of kernels is a kernel: vᵀ G v ≥ 0 survives the limit. *)
Lemma kernel_limit {X} (Kn : nat -> X -> X -> R) K :
  (forall n, is_kernel (Kn n)) -> (forall x z, Un_cv (fun n => Kn n x z) (K x z)) -> is_kernel K.
Proof.
  intros Hkernel Hlimit. apply psd_grams_kernel. intros I l x. split.
  - intros i j _ _. apply (UL_sequence _ _ _ (Hlimit (x i) (x j))).
    eapply Un_cv_ext; [|apply Hlimit]. intros n. now apply kernel_sym.
  - intros v.
    apply (@Rle_cv_lim (fun _ => 0) (fun n => form l (fun i j => Kn n (x i) (x j)) v v)).
    + intros n. now apply kernel_grams_psd.
    + apply constant_converges.
    + apply sum_converges. intros i. apply sum_converges. intros j.
      apply CV_mult; [apply constant_converges | apply Hlimit].
Qed.

(** The exponential of a kernel is the limit of its Taylor polynomials. *)
Lemma kernel_exp {X} (K : X -> X -> R) : is_kernel K -> is_kernel (fun x z => exp (K x z)).
Proof.
  intros HK.
  assert (Hterm : forall j, is_kernel (fun x z => / INR (fact j) * K x z ^ j)).
  { intros j. apply kernel_scale; [left; apply Rinv_0_lt_compat, INR_fact_lt_0|].
    now apply kernel_pow. }
  apply (kernel_limit (fun n x z => E1 (K x z) n)); [|intros; apply E1_cvg].
  induction n as [|n IH]; [apply (Hterm 0%nat) | apply (kernel_add _ _ IH (Hterm (S n)))].
Qed.

(** ** The theorem *)

(** The Gaussian is a kernel, so all its Gram matrices are PSD.

    Proof idea: it is the exponential of the kernel 2g ⟨x, z⟩, rescaled by exp(-g ‖x‖²).

    @claim gaussian-kernel: exp(−g‖x−z‖²) is a kernel and its Gram matrices are PSD, in any
    dimension. *)
Theorem gaussian_is_kernel (V : Space) g :
  0 <= g -> is_kernel (@gaussian V g) /\ grams_are_psd (@gaussian V g).
Proof.
  intros Hg. enough (is_kernel (@gaussian V g)) by auto using kernel_grams_psd.
  apply (kernel_ext (fun x z : V => exp (- g * ‖x‖²) * exp (- g * ‖z‖²) * exp (2 * g * ⟨x, z⟩))).
  - apply (kernel_rescale (fun x : V => exp (- g * ‖x‖²))), kernel_exp, kernel_scale; [lra|].
    apply (kernel_of_features (fun x => x)).
  - intros x z. unfold gaussian. rewrite <- !exp_plus. f_equal. expand. ring.
Qed.

Example gaussian_is_kernel_example : satisfiable (@gaussian_is_kernel).
Proof. exists (Rn 13), (1 / 2). calculate. Qed.
