(** * New kernels from old

    For kernels K, K' and c ≥ 0, all of cK, K + c, K + K' and K K' are kernels. Each comes with its
    feature map. *)

From Svmref Require Export Gram.

(** ** Definitions *)

Definition scaled_features {X} {V : Space} (c : R) (phi : X -> V) (x : X) : V := sqrt c ⊙ phi x.

Definition joined_features {X} {U V : Space} (phi : X -> U) (psi : X -> V) (x : X) : Concat U V :=
  (phi x, psi x).

Definition shifted_features {X} {V : Space} (c : R) (phi : X -> V) : X -> Concat V Line :=
  joined_features (V := Line) phi (fun _ => sqrt c).

(** The outer product: one coordinate φ_j(x) ψ_k(x) for each pair (j, k). *)
Definition outer_features {X J J'} {axes : list J} {axes' : list J'}
    (phi : X -> Coordinates axes) (psi : X -> Coordinates axes') (x : X)
  : Coordinates (list_prod axes axes') :=
  fun jk => phi x (fst jk) * psi x (snd jk).

(** ** The four feature maps *)

(** Scaling the features by √c scales the kernel by c.

    Proof idea: bilinearity, and √c √c = c.

    @claim kernel-closure: √c·φ is a feature map of cK. *)
Theorem scaled_feature_map {X} {V : Space} c K (phi : X -> V) :
  0 <= c -> is_feature_map K phi -> is_feature_map (fun x z => c * K x z) (scaled_features c phi).
Proof.
  intros Hc H x z. unfold scaled_features. expand. now rewrite H, <- Rmult_assoc, sqrt_sqrt.
Qed.

Example scaled_feature_map_example : satisfiable (@scaled_feature_map).
Proof. exists R, Line, 3, Rmult, (fun x => x). calculate. Qed.

(** Concatenating features adds the kernels.

    Proof idea: the inner product of a concatenation is the sum of its two parts.

    @claim kernel-closure: The concatenation of φ and φ′ is a feature map of K + K′. *)
Theorem sum_feature_map {X} {U V : Space} K K' (phi : X -> U) (psi : X -> V) :
  is_feature_map K phi -> is_feature_map K' psi ->
  is_feature_map (fun x z => K x z + K' x z) (joined_features phi psi).
Proof. intros H H' x z. now rewrite H, H'. Qed.

Example sum_feature_map_example : satisfiable (@sum_feature_map).
Proof. exists R, Line, Line, Rmult, (fun _ _ => 4), (fun x => x), (fun _ => 2). calculate. Qed.

(** Appending the constant feature √c adds c to the kernel.

    Proof idea: a concatenation whose second part is constant.

    @claim kernel-closure: φ with √c appended is a feature map of K + c. *)
Theorem shifted_feature_map {X} {V : Space} c K (phi : X -> V) :
  0 <= c -> is_feature_map K phi -> is_feature_map (fun x z => K x z + c) (shifted_features c phi).
Proof.
  intros Hc H. apply (sum_feature_map K (fun _ _ => c)); [assumption|].
  intros x z. simpl. now rewrite sqrt_sqrt.
Qed.

Example shifted_feature_map_example : satisfiable (@shifted_feature_map).
Proof. exists R, Line, 3, Rmult, (fun x => x). calculate. Qed.

(** The outer product of features multiplies the kernels.

    Proof idea: a product of two sums is the sum over all pairs.

    @claim kernel-closure: The outer product of finite feature maps φ and φ′ is a feature map of
    K·K′. *)
Theorem product_feature_map {X J J'} (axes : list J) (axes' : list J') K K'
    (phi : X -> Coordinates axes) (psi : X -> Coordinates axes') :
  is_feature_map K phi -> is_feature_map K' psi ->
  is_feature_map (fun x z => K x z * K' x z) (outer_features phi psi).
Proof.
  intros H H' x z. rewrite H, H'. simpl. rewrite sum_times_sum, sum_pairs. termwise.
  unfold outer_features. simpl. ring.
Qed.

Example product_feature_map_example : satisfiable (@product_feature_map).
Proof.
  exists (nat -> R), nat, nat, (seq 0 2), (seq 0 2), (@inner (Rn 2)), (@inner (Rn 2)),
    (fun x => x), (fun x => x).
  easy.
Qed.

(** ** Closure *)

Section Closure.
  Context {X : Type}.
  Implicit Types K : X -> X -> R.

  Lemma kernel_scale c K : 0 <= c -> is_kernel K -> is_kernel (fun x z => c * K x z).
  Proof. intros Hc (V & phi & H). eexists _, _. exact (scaled_feature_map c K phi Hc H). Qed.

  Lemma kernel_shift c K : 0 <= c -> is_kernel K -> is_kernel (fun x z => K x z + c).
  Proof. intros Hc (V & phi & H). eexists _, _. exact (shifted_feature_map c K phi Hc H). Qed.

  Lemma kernel_add K K' : is_kernel K -> is_kernel K' -> is_kernel (fun x z => K x z + K' x z).
  Proof.
    intros (U & phi & H) (V & psi & H'). eexists _, _. exact (sum_feature_map K K' phi psi H H').
  Qed.

  Lemma kernel_const c : 0 <= c -> is_kernel (fun _ _ : X => c).
  Proof. intros Hc. exists Line, (fun _ => sqrt c). intros x z. simpl. now rewrite sqrt_sqrt. Qed.

  Lemma kernel_sum {J} (l : list J) (K : J -> X -> X -> R) :
    (forall j, In j l -> is_kernel (K j)) -> is_kernel (fun x z => ∑ j ∈ l, K j x z).
  Proof. induction l; simpl; intros H; [apply kernel_const; lra | apply kernel_add; auto]. Qed.

  (** Any function f may multiply both arguments. *)
  Lemma kernel_rescale (f : X -> R) K : is_kernel K -> is_kernel (fun x z => f x * f z * K x z).
  Proof.
    intros (V & phi & H). exists V, (fun x => f x ⊙ phi x). intros x z. rewrite H. expand. ring.
  Qed.

  (** Schur's product theorem. The features may be infinite in number, but on the inputs of one
      Gram matrix K is a finite sum of d φ(x) φ(z), and each such term only rescales K'. *)
  Lemma kernel_mul K K' : is_kernel K -> is_kernel K' -> is_kernel (fun x z => K x z * K' x z).
  Proof.
    intros HK HK'. apply psd_grams_kernel. intros I l x.
    split; [intros; f_equal; now apply kernel_sym|]. intros v.
    destruct (finite_form (map x l) K HK) as (terms & _ & Hweights & Hform).
    set (P a b := ∑ t ∈ terms, fst t * (snd t a * snd t b * K' a b)).
    assert (HP : is_kernel P).
    { apply kernel_sum. intros t Ht. apply kernel_scale, kernel_rescale; auto. }
    replace (form _ _ _ _) with (form l (fun i j => P (x i) (x j)) v v).
    - now apply kernel_grams_psd.
    - unfold form. termwise. f_equal. rewrite Hform by now apply in_map.
      unfold weighted_squares, P. rewrite <- sum_scale_r. termwise. ring.
  Qed.

  Lemma kernel_pow K d : is_kernel K -> is_kernel (fun x z => K x z ^ d).
  Proof. intros HK. induction d; simpl; [apply kernel_const; lra | now apply kernel_mul]. Qed.
End Closure.

(** Kernels are closed under scaling, shifting, sums and products, in any dimension.

    Proof idea: the feature maps above, and Schur's theorem for the product.

    @claim kernel-closure: For any kernels K, K′ and c ≥ 0, all of cK, K + c, K + K′ and K·K′ are
    kernels. *)
Theorem kernel_closure {X} (K K' : X -> X -> R) c :
  is_kernel K -> is_kernel K' -> 0 <= c ->
  is_kernel (fun x z => c * K x z) /\ is_kernel (fun x z => K x z + c) /\
  is_kernel (fun x z => K x z + K' x z) /\ is_kernel (fun x z => K x z * K' x z).
Proof. auto 6 using kernel_scale, kernel_shift, kernel_add, kernel_mul. Qed.

Example kernel_closure_example : satisfiable (@kernel_closure).
Proof. exists R, Rmult, Rmult, 2. repeat split; (apply product_is_kernel || lra). Qed.

(** The sign of c matters: for K(x, z) = x z and c < 0, neither cK nor K + c is a kernel.

    Proof idea: a kernel is nonnegative on the diagonal.

    @claim kernel-closure: For c < 0, neither cK nor K + c need be a kernel. *)
Theorem negative_constants_refuted c :
  c < 0 -> ~ is_kernel (fun x z => c * (x * z)) /\ ~ is_kernel (fun x z => x * z + c).
Proof.
  intros Hc. split; intros H; [apply (kernel_diagonal _ 1) in H | apply (kernel_diagonal _ 0) in H];
    lra.
Qed.

Example negative_constants_refuted_example : satisfiable (@negative_constants_refuted).
Proof. exists (-1). calculate. Qed.
