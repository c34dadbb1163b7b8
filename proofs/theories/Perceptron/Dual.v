(** * The dual perceptron

    The weights are a combination of the examples, w = ∑ α_i y_i x_i, so the perceptron can keep the
    counts α instead, and needs only a kernel. The examples are numbered 0, ..., m-1. *)

From Svmref Require Export MistakeBound Gram.

(** ** Definitions *)

Section Definitions.
  Context (m : nat) (K : nat -> nat -> R) (y : nat -> R).

  Definition dual_score (alpha : nat -> R) (j : nat) : R := ∑ i ∈ seq 0 m, alpha i * y i * K i j.

  Definition dual_perceptron : learner (nat -> R) nat :=
    {| errs alpha j := at_most (y j * dual_score alpha j) 0;
       update alpha j := fun i => alpha i + delta j i |}.
End Definitions.

Definition no_counts : nat -> R := fun _ => 0.

(** ** Theorems *)

Lemma sum_after_update m (alpha f : nat -> R) j :
  (j < m)%nat -> ∑ i ∈ seq 0 m, (alpha i + delta j i) * f i = ∑ i ∈ seq 0 m, alpha i * f i + f j.
Proof. intros Hj. rewrite <- (sum_delta m j f Hj), <- sum_add. termwise. ring. Qed.

(** The dual perceptron on the kernel K + c makes the same updates as the primal one on any
    features of K, with the bias step c (c = 0: no bias). It ends with w = ∑ α_i y_i x_i and
    b = c ∑ α_i y_i.

    Proof idea: both equations hold at the start, and each update keeps them.

    @claim perceptron-dual: The kernel form makes the same updates as the primal form on any
    features of the kernel, and w = Σα_i y_i x_i.
    @claim perceptron-bias: The perceptron with bias step c is the dual perceptron on K + c, and
    b = cΣα_i y_i.
    @claim kernel-trick: The perceptron needs only K, and predicts as it would on explicit
    features. *)
Theorem dual_equals_primal {V : Space} m K (x : nat -> V) y c stream :
  (forall i j, (i < m)%nat -> (j < m)%nat -> K i j = ⟨x i, x j⟩) ->
  (forall j, In j stream -> (j < m)%nat) ->
  let dual := dual_perceptron m (fun i j => K i j + c) y in
  let primal := biased_perceptron x y c in
  let alpha := after dual no_counts stream in
  let wb := after primal (origin, 0) stream in
  mistakes dual no_counts stream = mistakes primal (origin, 0) stream /\
  (forall z, ⟨fst wb, z⟩ = ∑ i ∈ seq 0 m, alpha i * (y i * ⟨x i, z⟩)) /\
  snd wb = c * ∑ i ∈ seq 0 m, alpha i * y i.
Proof.
  intros HK Hstream dual primal.
  apply (simulation dual primal (fun alpha wb =>
           (forall z, ⟨fst wb, z⟩ = ∑ i ∈ seq 0 m, alpha i * (y i * ⟨x i, z⟩)) /\
           snd wb = c * ∑ i ∈ seq 0 m, alpha i * y i)).
  - intros alpha [w b] j Hj%Hstream [Hw Hb]. simpl in *. repeat split.
    + do 2 f_equal. unfold score, dual_score. rewrite Hw, Hb, <- sum_scale, <- sum_add.
      apply sum_ext. intros i Hi%in_range. rewrite HK by assumption. ring.
    + intros z. rewrite sum_after_update, <- Hw by assumption. now expand.
    + rewrite sum_after_update, Hb by assumption. ring.
  - unfold no_counts. simpl. split; intros; rewrite sum_zero by (intros; ring); expand; ring.
Qed.

Example dual_equals_primal_example : satisfiable (@dual_equals_primal).
Proof.
  exists Line, 2%nat, (fun i j => INR i * INR j), INR, (fun i => 2 * INR i - 1), 1, [0; 1; 0]%nat.
  calculate.
Qed.

(** α_i counts the updates on example i, so ∑α is their number; and the steps without an update
    could be deleted.

    Proof idea: an invariant of the run.

    @claim perceptron-dual: α_i counts the updates on example i, Σα = M, and deleting the other
    steps changes nothing. *)
Theorem counts_are_updates m K y stream :
  (forall j, In j stream -> (j < m)%nat) ->
  let dual := dual_perceptron m K y in
  let updates := mistakes dual no_counts stream in
  let alpha := after dual no_counts stream in
  ((forall i, alpha i = INR (count_occ Nat.eq_dec updates i)) /\
   sum (seq 0 m) alpha = size updates) /\
  after dual no_counts updates = alpha.
Proof.
  intros Hstream dual. split; [|apply only_mistakes_matter].
  apply (invariant dual (fun done alpha =>
           (forall i, alpha i = INR (count_occ Nat.eq_dec done i)) /\
           sum (seq 0 m) alpha = size done)).
  - split; [reflexivity | now apply sum_zero].
  - intros done alpha j Hj%Hstream [Hcounts Htotal] _. simpl. split.
    + intros i. rewrite count_occ_app, plus_INR, Hcounts. simpl.
      destruct (Nat.eq_dec j i) as [-> | Hne]; now rewrite ?delta_same, ?delta_other.
    + rewrite sum_add, size_app, Htotal. f_equal.
      rewrite <- (sum_delta m j (fun _ => size [j]) Hj). termwise. symmetry. apply Rmult_1_r.
Qed.

Example counts_are_updates_example : satisfiable (@counts_are_updates).
Proof. exists 2%nat, delta, (fun _ => 1), [0; 1; 0]%nat. calculate. Qed.
