(** * tf-idf

    A document becomes a vector with one coordinate for each word of the training corpus. Words are
    numbers, and a document is a list of them. *)

From Coq Require Import Permutation.
From Svmref Require Export Discrete Sparse.

(** ** Definitions *)

Notation document := (list nat) (only parsing).

(** Unseen words have no coordinate, and so are dropped. *)
Definition Words (corpus : list document) : Space := Coordinates (nodup Nat.eq_dec (concat corpus)).

Definition containing (corpus : list document) (t : nat) : list document :=
  filter (fun x => if in_dec Nat.eq_dec t x then true else false) corpus.

(** tf(t, x) · log(N / df(t)), with the logarithm to the given base. *)
Definition numerators (base : R) (corpus : list document) (x : document) : Words corpus :=
  fun t => occurrences Nat.eq_dec x t * (ln (size corpus / size (containing corpus t)) / ln base).

(** A zero vector is left zero. *)
Definition normalise {V : Space} (v : V) : V := (if at_most (norm v) 0 then 0 else / norm v) ⊙ v.

Definition tf_idf base corpus x : Words corpus := normalise (numerators base corpus x).

(** ** Normalising forgets a positive factor *)

Lemma normalise_proportional {J} (axes : list J) (u v : Coordinates axes) c :
  0 < c -> (forall t, u t = c * v t) -> forall t, normalise u t = normalise v t.
Proof.
  intros Hc E t. assert (Hnorm : norm u = c * norm v).
  { rewrite <- norm_scale by lra. unfold norm. f_equal. simpl. termwise. now rewrite E. }
  unfold normalise. rewrite Hnorm. cbn [scale Coordinates]. rewrite E.
  destruct (at_most_spec (c * norm v) 0), (at_most_spec (norm v) 0); try nra. field. lra.
Qed.

(** ** Theorems *)

(** Word order, doubling the document and the base of the logarithm are all irrelevant.

    Proof idea: each multiplies all the numerators by one positive factor.

    @claim tf-idf: Word order, doubling a document and the logarithm's base leave the vector
    unchanged. *)
Theorem tf_idf_invariance corpus base base' x x' t :
  1 < base -> 1 < base' -> Permutation x x' ->
  tf_idf base corpus x' t = tf_idf base corpus x t /\
  tf_idf base corpus (x ++ x) t = tf_idf base corpus x t /\
  tf_idf base' corpus x t = tf_idf base corpus x t.
Proof.
  intros Hbase%(ln_increasing 1) Hbase'%(ln_increasing 1) Hsame; try lra. rewrite ln_1 in *.
  repeat split.
  - apply (normalise_proportional _ _ _ 1); [lra|]. intros word. unfold numerators, occurrences.
    rewrite (proj1 (Permutation_count_occ Nat.eq_dec x x') Hsame). ring.
  - apply (normalise_proportional _ _ _ 2); [lra|]. intros word. unfold numerators, occurrences.
    rewrite count_occ_app, plus_INR. ring.
  - apply (normalise_proportional _ _ _ (ln base / ln base')); [now apply Rdiv_lt_0_compat|].
    intros word. unfold numerators. field. lra.
Qed.

Example tf_idf_invariance_example : satisfiable (@tf_idf_invariance).
Proof.
  exists [[0; 1]; [0]]%nat, 2, 10, [0; 1]%nat, [1; 0]%nat, 1%nat.
  repeat split; (lra || constructor).
Qed.

(** The vector has length 1, unless its numerators are 0. Then it stays 0.

    Proof idea: it is the numerators divided by their length.

    @claim tf-idf: Every document's vector has norm 1, or is zero because its numerators are. *)
Theorem tf_idf_weights corpus base x :
  ‖tf_idf base corpus x‖² = indicator (negb (at_most (norm (numerators base corpus x)) 0)).
Proof.
  unfold tf_idf, normalise. expand. rewrite <- norm_squared.
  destruct (at_most_spec (norm (numerators base corpus x)) 0); cbn [negb indicator]; field; lra.
Qed.

Example tf_idf_weights_example : satisfiable (@tf_idf_weights).
Proof. now exists [[0]; [1]]%nat, 2, [0; 1]%nat. Qed.

(** A word that is in every document weighs nothing.

    Proof idea: log(N / N) = 0.

    @claim tf-idf: A word in every training document weighs 0. *)
Theorem ubiquitous_word_weighs_nothing corpus base x t :
  corpus <> [] -> (forall d, In d corpus -> In t d) -> tf_idf base corpus x t = 0.
Proof.
  intros Hcorpus Heverywhere. apply Rmult_eq_0_compat_l. unfold numerators.
  replace (containing corpus t) with corpus.
  - replace (size corpus / size corpus) with 1; [rewrite ln_1; lra|]. field.
    apply not_0_INR. now destruct corpus.
  - clear Hcorpus. induction corpus as [|d rest IH]; simpl in *; [reflexivity|].
    destruct (in_dec Nat.eq_dec t d) as [|[]]; [f_equal|]; auto.
Qed.

Example ubiquitous_word_weighs_nothing_example : satisfiable (@ubiquitous_word_weighs_nothing).
Proof.
  exists [[0; 1]; [0]]%nat, 2, [0; 1]%nat, 0%nat.
  repeat split; [easy|]. intros d [<- | [<- | []]]; now left.
Qed.

(** The product of sparse vectors, by merging their entries, is the dense one.

    Proof idea: an index that only one of them lists contributes 0.

    @claim tf-idf: The sparse dot product equals the dense one. *)
Theorem sparse_equals_dense columns u v :
  rising 0 columns u = true -> rising 0 columns v = true ->
  ⟦sparse_dot u v⟧ = ∑ j ∈ seq 0 columns, coordinates u j * coordinates v j.
Proof. apply sparse_dot_correct. Qed.

Example sparse_equals_dense_example : satisfiable (@sparse_equals_dense).
Proof. now exists 9%nat, [(1%nat, 2%Q); (8%nat, 3%Q)], [(8%nat, 5%Q)]. Qed.
