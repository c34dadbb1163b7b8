(** * Decision lists as linear separators

    "If test 1 then y₁, else if test 2 then y₂, ..., else y₀." Weights that halve from rule to rule
    let the first test that fires outvote all the later ones. *)

From Svmref Require Export Boolean Polynomial.

(** ** Definitions *)

Section Definitions.
  Context {Test : Type} (fires : Test -> bool) (default : bool).

  Fixpoint decide (rules : list (Test * bool)) : bool :=
    match rules with
    | [] => default
    | (test, answer) :: rest => if fires test then answer else decide rest
    end.

  (** y₀ + ∑ 2^(L+1-i) y_i ℓ_i. *)
  Fixpoint list_score (rules : list (Test * bool)) : R :=
    match rules with
    | [] => sign default
    | (test, answer) :: rest =>
        2 ^ S (length rest) * sign answer * indicator (fires test) + list_score rest
    end.

  Lemma list_score_decides rules :
    1 <= sign (decide rules) * list_score rules <= 2 ^ S (length rules) - 1.
  Proof.
    induction rules as [|[test answer] rest IH]; simpl in *; [destruct default; simpl; lra|].
    destruct (fires test), answer, (decide rest); simpl in *; lra.
  Qed.
End Definitions.

(** In a k-decision list, a test is a conjunction of at most k literals. *)
Definition all_hold (a : assignment) (conjunction : list literal) : bool :=
  forallb (holds a) conjunction.

(** The features of (1 + ⟨x, z⟩)^k that are simplest to name: all ordered products of k coordinates
    of (1, x). *)
Fixpoint words (n k : nat) : list (list nat) :=
  match k with
  | O => [[]]
  | S shorter => map (fun p => fst p :: snd p) (list_prod (seq 0 (S n)) (words n shorter))
  end.

Definition product_features n k (x : Rn n) : Coordinates (words n k) :=
  fold_right (fun j product => with_one x j * product) 1.

(** f is linear in those features. *)
Definition of_degree n k (f : assignment -> R) : Prop :=
  exists w, forall a, f a = ⟨w, product_features n k (corner n a)⟩.

(** ** Conjunctions have low degree *)

Lemma inner_words n k (u v : Coordinates (words n (S k))) (f g : Rn (S n))
    (u' v' : Coordinates (words n k)) :
  (forall j t, u (j :: t) = f j * u' t) -> (forall j t, v (j :: t) = g j * v' t) ->
  ⟨u, v⟩ = ⟨f, g⟩ * ⟨u', v'⟩.
Proof.
  intros Hu Hv. cbn [inner Rn Coordinates words]. rewrite sum_map, sum_pairs, sum_times_sum.
  termwise. simpl. rewrite Hu, Hv. ring.
Qed.

Lemma product_features_kernel n k :
  is_feature_map (fun x z : Rn n => (1 + ⟨x, z⟩) ^ k) (product_features n k).
Proof.
  intros x z. induction k as [|k IH]; [simpl; ring|]. cbn [pow].
  rewrite IH, <- inner_with_one. symmetry. now apply inner_words.
Qed.

Lemma degree_times_affine n k f g h :
  affine n f -> of_degree n k g -> (forall a, h a = f a * g a) -> of_degree n (S k) h.
Proof.
  intros (v & b & Hf) (w & Hg) Hh.
  set (v' := (fun j => match j with O => b | S i => v i end) : Rn (S n)).
  exists (fun t => v' (hd 0%nat t) * w (tl t)). intros a.
  rewrite (inner_words n k _ _ v' (with_one (corner n a)) w (product_features n k (corner n a)))
    by easy.
  rewrite Hh, Hf, Hg. f_equal. unfold score.
  cbn [inner Rn Coordinates]. rewrite sum_first. simpl. ring.
Qed.

Lemma degree_const n k c : of_degree n k (fun _ => c).
Proof.
  induction k as [|k IH]; [exists (fun _ => c); intros a; simpl; ring|].
  apply (degree_times_affine n k _ _ _ (affine_const n 1) IH). intros; ring.
Qed.

Lemma degree_conjunction n conjunction : forall k,
  over n conjunction -> (length conjunction <= k)%nat ->
  of_degree n k (fun a => indicator (all_hold a conjunction)).
Proof.
  unfold over.
  induction conjunction as [|l rest IH]; intros k Hover Hk; [apply (degree_const n k 1)|].
  destruct k as [|k]; simpl in Hk; [lia|].
  eapply degree_times_affine; [apply (affine_literal n l) | apply (IH k) |];
    auto using in_eq, in_cons with arith.
  intros a. simpl. destruct (holds a l); simpl; ring.
Qed.

(** ** Theorems *)

(** A decision list on literals is a halfspace, with |f| ≥ 1.

    Proof idea: the later rules together weigh at least 1 less than the one that fires.

    @claim decision-list-separator: y₀ + Σ2^(L+1−i)·y_i·ℓ_i is affine, has the list's sign, and is
    at least 1 in size. *)
Theorem decision_list_separator n default rules :
  over n (map fst rules) ->
  let f a := list_score (holds a) default rules in
  affine n f /\ forall a, 1 <= sign (decide (holds a) default rules) * f a.
Proof.
  intros Hover. split; [|intros a; apply list_score_decides]. unfold over in Hover.
  induction rules as [|[l answer] rest IH]; [apply (affine_const n (sign default))|].
  simpl in Hover. cbn [list_score].
  apply affine_add; [apply affine_scale, affine_literal | apply IH]; auto.
Qed.

Example decision_list_separator_example : satisfiable (@decision_list_separator).
Proof. exists 2%nat, false, [((0, true), true); ((1, false), false)]%nat. calculate. Qed.

(** A k-decision list is separated, with |f| ≥ 1, in a feature space of (1 + ⟨x, z⟩)^k.

    Proof idea: the same weights. A conjunction is a product of at most k affine functions, and so
    is linear in the kernel's features.

    @claim k-decision-list-separator: The same score, with a term for each conjunction, is linear in
    features of (1 + ⟨x,z⟩)^k and has the list's sign. *)
Theorem k_decision_list_separator n k default rules :
  (forall c, In c (map fst rules) -> over n c /\ (length c <= k)%nat) ->
  let f a := list_score (all_hold a) default rules in
  is_feature_map (fun x z : Rn n => (1 + ⟨x, z⟩) ^ k) (product_features n k) /\
  of_degree n k f /\ forall a, 1 <= sign (decide (all_hold a) default rules) * f a.
Proof.
  intros Hrules. split; [apply product_features_kernel|].
  split; [|intros a; apply list_score_decides].
  induction rules as [|[c answer] rest IH]; [apply (degree_const n k (sign default))|].
  simpl in Hrules.
  destruct IH as [w Hw]; [auto|].
  destruct (degree_conjunction n c k) as [v Hv]; try (apply Hrules; auto).
  exists (2 ^ S (length rest) * sign answer ⊙ v ⊕ w). intros a. cbn [list_score].
  expand. now rewrite <- Hv, <- Hw.
Qed.

(** XOR is a 2-decision list. *)
Example k_decision_list_separator_example : satisfiable (@k_decision_list_separator).
Proof.
  exists 2%nat, 2%nat, false,
    [([(0, true); (1, false)], true); ([(0, false); (1, true)], true)]%nat.
  split; [|trivial]. intros c [<- | [<- | []]]; calculate.
Qed.
