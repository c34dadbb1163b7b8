(** * Kernels and Gram matrices

    A kernel is an inner product of features. Equivalently, all its Gram matrices are symmetric and
    positive semidefinite (PSD). *)

From Svmref Require Export Spaces Analysis.

(** ** Definitions *)

Definition is_feature_map {X} {V : Space} (K : X -> X -> R) (phi : X -> V) : Prop :=
  forall x z, K x z = ⟨phi x, phi z⟩.

Definition is_kernel {X} (K : X -> X -> R) : Prop :=
  exists (V : Space) (phi : X -> V), is_feature_map K phi.

(** uᵀ M v, for the matrix whose rows and columns are the elements of [l]. *)
Definition form {I} (l : list I) (M : I -> I -> R) (u v : I -> R) : R :=
  ∑ i ∈ l, ∑ j ∈ l, u i * v j * M i j.

Definition psd {I} (l : list I) (M : I -> I -> R) : Prop :=
  (forall i j, In i l -> In j l -> M i j = M j i) /\ (forall v, 0 <= form l M v v).

(** Every Gram matrix of K, on any finite family of inputs, is PSD. *)
Definition grams_are_psd {X} (K : X -> X -> R) : Prop :=
  forall (I : Type) (l : list I) (x : I -> X), psd l (fun i j => K (x i) (x j)).

Lemma kernel_ext {X} (K K' : X -> X -> R) :
  is_kernel K -> (forall x z, K' x z = K x z) -> is_kernel K'.
Proof. intros (V & phi & H) E. exists V, phi. intros x z. now rewrite E. Qed.

Lemma kernel_sym {X} (K : X -> X -> R) x z : is_kernel K -> K x z = K z x.
Proof. intros (V & phi & H). rewrite !H. apply inner_sym. Qed.

Lemma kernel_of_features {X} {V : Space} (phi : X -> V) : is_kernel (fun x z => ⟨phi x, phi z⟩).
Proof. now exists V, phi. Qed.

Lemma kernel_compose {X Y} (f : Y -> X) K : is_kernel K -> is_kernel (fun x z => K (f x) (f z)).
Proof. intros (V & phi & H). exists V, (fun x => phi (f x)). intros x z. apply H. Qed.

Lemma product_is_kernel : is_kernel Rmult.
Proof. now exists Line, (fun x => x). Qed.

(** ** From features to PSD matrices *)

(** A feature map gives PSD Gram matrices.

    Proof idea: vᵀ G v is the squared length of ∑ v_i φ(x_i).

    @claim kernel-definition: Every Gram matrix of an inner product of features is symmetric PSD. *)
Theorem kernel_grams_psd {X} (K : X -> X -> R) : is_kernel K -> grams_are_psd K.
Proof.
  intros HK I l x. split; [intros; now apply kernel_sym|].
  destruct HK as (V & phi & Hphi). intros v.
  replace (form _ _ _ _) with ‖combination l v (fun i => phi (x i))‖²; [apply inner_nonneg|].
  rewrite combination_length. unfold form. termwise. now rewrite Hphi.
Qed.

Example kernel_grams_psd_example : satisfiable (@kernel_grams_psd).
Proof. exists R, Rmult. auto using product_is_kernel. Qed.

(** ** From PSD matrices to features *)

Section FormalCombinations.
  Context {X : Type} (K : X -> X -> R) (HK : grams_are_psd K).

  (** A vector is a formal combination of inputs: a list of (coefficient, input). *)
  Let pairing (u v : list (R * X)) : R := ∑ p ∈ u, ∑ q ∈ v, fst p * fst q * K (snd p) (snd q).

  Lemma pairing_sym u v : pairing u v = pairing v u.
  Proof.
    unfold pairing. rewrite sum_swap. apply sum_ext. intros q _. apply sum_ext. intros p _.
    rewrite (proj1 (HK _ [p; q] snd) p q) by (simpl; auto). ring.
  Qed.

  Definition FormalSpace : Space.
  Proof.
    refine {| vector := list (R * X);
              origin := [];
              add := @app _;
              scale c := map (fun p => (c * fst p, snd p));
              inner := pairing;
              inner_sym := pairing_sym |}; intros; unfold pairing.
    - reflexivity.
    - apply sum_app.
    - rewrite sum_map, <- sum_scale. termwise. rewrite <- sum_scale. termwise. simpl. ring.
    - apply (HK _ v snd).
  Defined.
End FormalCombinations.

(** A function whose Gram matrices are all PSD has a feature map (Moore and Aronszajn).

    Proof idea: take formal combinations of inputs as vectors, and extend K to them bilinearly.

    @claim kernel-definition: A function whose Gram matrices are all symmetric PSD is an inner
    product of features. *)
Theorem psd_grams_kernel {X} (K : X -> X -> R) : grams_are_psd K -> is_kernel K.
Proof. intros HK. exists (FormalSpace K HK), (fun x => [(1, x)]). intros x z. simpl. ring. Qed.

Example psd_grams_kernel_example : satisfiable (@psd_grams_kernel).
Proof. exists R, Rmult. auto using kernel_grams_psd, product_is_kernel. Qed.

(** The space of coefficient vectors, with uᵀ M v as inner product. *)
Definition MatrixSpace {I} (l : list I) (M : I -> I -> R) (HM : psd l M) : Space.
Proof.
  refine {| vector := I -> R;
            origin := fun _ => 0;
            add u v := fun i => u i + v i;
            scale c v := fun i => c * v i;
            inner := form l M;
            inner_nonneg := proj2 HM |}; intros; unfold form.
  - rewrite sum_swap. termwise. rewrite (proj1 HM) by assumption. ring.
  - do 2 (apply sum_zero; intros). ring.
  - do 2 (rewrite <- sum_add; termwise). ring.
  - do 2 (rewrite <- sum_scale; termwise). ring.
Defined.

Lemma form_delta n M i j :
  (i < n)%nat -> (j < n)%nat -> form (seq 0 n) M (delta i) (delta j) = M i j.
Proof.
  intros Hi Hj. rewrite <- (sum_delta n i (fun i => M i j) Hi). unfold form.
  apply sum_ext. intros k _. rewrite <- (sum_delta n j (M k) Hj), <- sum_scale. termwise. ring.
Qed.

(** Every PSD matrix is the Gram matrix of some points. So a theorem about points in any [Space] is
    a theorem about any PSD Gram matrix.

    Proof idea: the unit vectors, with uᵀ M v as inner product.

    @claim kernel-definition: Every symmetric PSD matrix is the Gram matrix of some points. *)
Theorem psd_matrix_has_points n M :
  psd (seq 0 n) M ->
  exists (V : Space) (x : nat -> V), forall i j, (i < n)%nat -> (j < n)%nat -> M i j = ⟨x i, x j⟩.
Proof. intros HM. exists (MatrixSpace _ M HM), delta. intros. symmetry. now apply form_delta. Qed.

Example psd_matrix_has_points_example : satisfiable (@psd_matrix_has_points).
Proof.
  exists 3%nat, (fun i j => INR i * INR j). split; [|trivial].
  apply (kernel_grams_psd _ product_is_kernel).
Qed.

(** ** The exact form on a finite set *)

(** ∑ d_k φ_k(x) φ_k(z), for a list of pairs (d_k, φ_k). *)
Definition weighted_squares {X} (terms : list (R * (X -> R))) (x z : X) : R :=
  ∑ t ∈ terms, fst t * (snd t x * snd t z).

(** On finitely many inputs a kernel is ∑ d_k φ_k(x) φ_k(z) with d_k ≥ 0, one term for each input.

    Proof idea: Gram-Schmidt. Split off the component along the first input's feature vector a; in
    what remains that input is 0, and induction deals with the others.

    @claim kernel-definition: On a finite set a kernel is a sum of d_k φ_k(x) φ_k(z) with
    d_k ≥ 0. *)
Theorem finite_form {X} (inputs : list X) (K : X -> X -> R) :
  is_kernel K ->
  exists terms, length terms = length inputs /\ (forall t, In t terms -> 0 <= fst t) /\
                forall x z, In x inputs -> K x z = weighted_squares terms x z.
Proof.
  intros (V & phi & Hphi).
  enough (exists terms, length terms = length inputs /\ (forall t, In t terms -> 0 <= fst t) /\
            (forall x z, In x inputs -> ⟨phi x, phi z⟩ = weighted_squares terms x z) /\
            (forall x z, ‖phi x‖² = 0 -> weighted_squares terms x z = 0))
    as (terms & ? & ? & ? & _) by (exists terms; repeat split; intros; rewrite ?Hphi; auto).
  clear K Hphi. revert phi. induction inputs as [|first inputs IH]; intros phi; [now exists []|].
  set (a := phi first). set (along x := ⟨a, phi x⟩ / ‖a‖²).
  assert (Halong : forall x, ⟨a, phi x⟩ = along x * ‖a‖²).
  { intros x. destruct (Req_dec ‖a‖² 0) as [Hnull | Ha]; [|unfold along; now field].
    rewrite (null_orthogonal a (phi x)), Hnull by assumption. ring. }
  set (rest x := phi x ⊖ along x ⊙ a).
  assert (Hsplit : forall x z, ⟨phi x, phi z⟩ = ‖a‖² * (along x * along z) + ⟨rest x, rest z⟩).
  { intros x z. unfold rest. expand. rewrite ?(inner_sym (phi x) a), !Halong. ring. }
  assert (Hfirst : ‖rest first‖² = 0).
  { pose proof (Hsplit first first) as H. pose proof (Halong first) as E. fold a in H, E.
    replace (‖a‖² * _) with (along first * ‖a‖² * along first) in H by ring.
    rewrite <- E in H. lra. }
  destruct (IH rest) as (terms & Hlength & Hweights & Hagree & Hnull).
  exists ((‖a‖², along) :: terms). unfold weighted_squares in *. simpl. repeat split.
  - now rewrite Hlength.
  - intros t [<- | Ht]; [apply inner_nonneg | auto].
  - intros x z [<- | Hx]; rewrite Hsplit.
    + now rewrite (Hnull first z), (null_orthogonal (rest first) (rest z)).
    + now rewrite Hagree.
  - intros x z Hx.
    assert (Hzero : along x = 0) by (unfold along; rewrite inner_sym, null_orthogonal; lra).
    rewrite Hnull; [rewrite Hzero; ring|]. generalize (Hsplit x x). rewrite Hzero. lra.
Qed.

Example finite_form_example : satisfiable (@finite_form).
Proof. exists R, [1; 2], Rmult. auto using product_is_kernel. Qed.

(** ** Refuting *)

(** The certificate of "not PSD" is sound: one vector with vᵀ G v < 0 refutes the matrix, and the
    function that it was sampled from.

    Proof idea: the contrapositive of [kernel_grams_psd].

    @claim kernel-definition: A vector v with vᵀGv < 0 refutes both the Gram matrix and the
    kernel. *)
Theorem negative_direction_refutes {X I} (K : X -> X -> R) (l : list I) (x : I -> X) v :
  let G i j := K (x i) (x j) in
  form l G v v < 0 -> ~ psd l G /\ ~ is_kernel K.
Proof.
  intros G Hnegative.
  assert (Hnot : ~ psd l G) by (intros [_ H]; specialize (H v); lra).
  split; [assumption|]. intros HK. apply Hnot, (kernel_grams_psd K HK).
Qed.

(** The matrix with rows (0, 1) and (1, 0) is refuted by (1, -1). *)
Example negative_direction_refutes_example : satisfiable (@negative_direction_refutes).
Proof.
  exists bool, bool, (fun a b => indicator (xorb a b)), [true; false], (fun i => i),
    (fun i : bool => if i then 1 else -1).
  calculate.
Qed.

(** A symmetric matrix has one of the two certificates: it is ∑ d_k φ_k(i) φ_k(j) with d_k ≥ 0, or
    some v has vᵀ G v < 0.

    Proof idea: without such a v it is PSD, so it is a Gram matrix and [finite_form] applies.

    @claim kernel-definition: Every symmetric matrix has that form or such a vector. *)
Theorem form_or_negative_direction n G :
  (forall i j, (i < n)%nat -> (j < n)%nat -> G i j = G j i) ->
  (exists v, form (seq 0 n) G v v < 0) \/
  exists terms, (forall t, In t terms -> 0 <= fst t) /\
                forall i j, (i < n)%nat -> (j < n)%nat -> G i j = weighted_squares terms i j.
Proof.
  intros Hsym. destruct (truth_spec (exists v, form (seq 0 n) G v v < 0)) as [|Hnone]; [now left|].
  destruct (psd_matrix_has_points n G) as (V & x & Hx).
  { split; [intros i j Hi%in_range Hj%in_range; auto|]. intros v. apply Rnot_lt_le. eauto. }
  destruct (finite_form (seq 0 n) _ (kernel_of_features x)) as (terms & _ & Hweights & H).
  right. exists terms. split; [assumption|]. intros i j Hi Hj. rewrite Hx by assumption.
  now apply H, in_range.
Qed.

Example form_or_negative_direction_example : satisfiable (@form_or_negative_direction).
Proof. exists 2%nat, (fun i j => INR i + INR j). split; intros; [ring | trivial]. Qed.

Lemma kernel_diagonal {X} (K : X -> X -> R) x : is_kernel K -> 0 <= K x x.
Proof. intros (V & phi & H). rewrite H. apply inner_nonneg. Qed.
