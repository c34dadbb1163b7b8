(** * Boolean functions as linear separators

    On the cube {0, 1}ⁿ, OR and AND of literals are halfspaces, and parity is not. *)

From Svmref Require Export Spaces.

(** ** Definitions *)

Definition assignment := nat -> bool.

Definition corner (n : nat) (a : assignment) : Rn n := fun j => indicator (a j).

(** A variable, and the value that the literal asks of it. *)
Definition literal := (nat * bool)%type.

Definition holds (a : assignment) (l : literal) : bool := eqb (a (fst l)) (snd l).

Definition over (n : nat) (literals : list literal) : Prop :=
  forall l, In l literals -> (fst l < n)%nat.

Definition sign (b : bool) : R := if b then 1 else -1.

(** f is the score of some (w, b) on the cube. *)
Definition affine (n : nat) (f : assignment -> R) : Prop :=
  exists (w : Rn n) b, forall a, f a = score w b (corner n a).

Definition true_literals (literals : list literal) (a : assignment) : R :=
  ∑ l ∈ literals, indicator (holds a l).

Definition parity (n : nat) (a : assignment) : bool := fold_right xorb false (map a (seq 0 n)).

(** ** Sums of literals are affine *)

Lemma affine_const n c : affine n (fun _ => c).
Proof. exists origin, c. intros a. expand. ring. Qed.

Lemma affine_add n f g : affine n f -> affine n g -> affine n (fun a => f a + g a).
Proof.
  intros (w & b & Hf) (v & c & Hg). exists (w ⊕ v), (b + c). intros a. rewrite Hf, Hg. expand. ring.
Qed.

Lemma affine_scale n c f : affine n f -> affine n (fun a => c * f a).
Proof. intros (w & b & Hf). exists (c ⊙ w), (c * b). intros a. rewrite Hf. expand. ring. Qed.

(** A literal is x_j or 1 - x_j. *)
Lemma affine_literal n l : (fst l < n)%nat -> affine n (fun a => indicator (holds a l)).
Proof.
  destruct l as [j value]. intros Hj. exists (sign value ⊙ basis n j), (indicator (negb value)).
  intros a. expand. rewrite inner_basis by assumption. unfold holds, corner. simpl.
  destruct (a j), value; simpl; ring.
Qed.

Lemma affine_true_literals n literals : over n literals -> affine n (true_literals literals).
Proof.
  unfold over. induction literals as [|l rest IH]; intros H; [apply affine_const|].
  apply (affine_add n (fun a => indicator (holds a l))); auto using affine_literal, in_eq, in_cons.
Qed.

(** ** Theorems *)

(** OR is ∑ ℓ_i - 1/2 > 0, also for no literals and for contradictory ones.

    Proof idea: the sum is 0, or at least 1.

    @claim boolean-separators: Σℓ_i − 1/2 is affine and has the sign of OR, on every input. *)
Theorem or_separator n literals :
  over n literals ->
  let f a := true_literals literals a - 1 / 2 in
  affine n f /\ forall a, 1 / 2 <= sign (existsb (holds a) literals) * f a.
Proof.
  intros Hover. split; [apply affine_add; auto using affine_true_literals, affine_const|].
  intros a. unfold f, true_literals. clear. induction literals as [|l rest IH]; simpl; [lra|].
  pose proof (sum_nonneg rest _ (fun l _ => proj1 (indicator_range (holds a l)))).
  destruct (holds a l); simpl; lra.
Qed.

Example or_separator_example : satisfiable (@or_separator).
Proof. exists 2%nat, [(0, true); (1, false)]%nat. calculate. Qed.

(** AND of r literals is ∑ ℓ_i - r + 1/2 > 0.

    Proof idea: the sum is r, or at most r - 1.

    @claim boolean-separators: Σℓ_i − r + 1/2 is affine and has the sign of AND, on every input. *)
Theorem and_separator n literals :
  over n literals ->
  let f a := true_literals literals a - size literals + 1 / 2 in
  affine n f /\ forall a, 1 / 2 <= sign (forallb (holds a) literals) * f a.
Proof.
  intros Hover. split; [repeat apply affine_add; auto using affine_true_literals, affine_const|].
  intros a. unfold f, true_literals. clear.
  induction literals as [|l rest IH]; simpl; [unfold size; simpl; lra|]. rewrite size_cons.
  pose proof (sum_le rest _ _ (fun l _ => proj2 (indicator_range (holds a l)))) as Hall.
  rewrite sum_const in Hall. destruct (holds a l); simpl; lra.
Qed.

Example and_separator_example : satisfiable (@and_separator).
Proof. exists 2%nat, [(0, true); (1, false)]%nat. calculate. Qed.

(** Parity of two or more variables is no halfspace.

    Proof idea: an affine f has f(00) + f(11) = f(10) + f(01), with the other variables 0.

    @claim boolean-separators: Parity is not linearly separable for n ≥ 2. *)
Theorem parity_not_separable n f :
  (2 <= n)%nat -> affine n f -> ~ forall a, 0 < sign (parity n a) * f a.
Proof.
  intros Hn (w & b & Hf) Hseparates. destruct n as [|[|n]]; try lia.
  set (input p q (j : nat) := match j with 0%nat => p | 1%nat => q | _ => false end).
  assert (H : forall p q,
            0 < sign (xorb p q) * (w 0%nat * indicator p + w 1%nat * indicator q + b)).
  { intros p q. generalize (Hseparates (input p q)). rewrite Hf. unfold parity, score. simpl.
    rewrite <- !seq_shift, !sum_map, !map_map, sum_zero by (intros; apply Rmult_0_r). simpl.
    replace (fold_right _ _ _) with false
      by (generalize (seq 0 n); intros l; induction l as [|? ? IH]; simpl; now rewrite <- ?IH).
    rewrite xorb_false_r. unfold corner. simpl. lra. }
  generalize (H false false) (H false true) (H true false) (H true true). simpl. lra.
Qed.

Example parity_not_separable_example : satisfiable (@parity_not_separable).
Proof. exists 2%nat, (fun _ => 1). auto using affine_const. Qed.
