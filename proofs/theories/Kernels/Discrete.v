(** * Kernels on sets and strings

    Inputs need not be vectors. Take each input apart, and count the pairs of equal parts: the
    feature for a part is how often it occurs. *)

From Svmref Require Export Gaussian.

(** ** Definitions *)

Section Matching.
  Context {T : Type} (same : forall s t : T, {s = t} + {s <> t}).

  (** The number of pairs (s in a, t in b) with s = t. *)
  Fixpoint matches (a b : list T) : nat :=
    match a with
    | [] => 0
    | s :: rest => count_occ same b s + matches rest b
    end.

  (** For sets, which are lists without repeats. *)
  Definition intersection (a b : list T) : list T :=
    filter (fun s => if in_dec same s b then true else false) a.

  Definition occurrences (a : list T) (s : T) : R := INR (count_occ same a s).

  (** ** The counts are the features *)

  Lemma pick_one universe s (f : T -> R) :
    ∑ t ∈ universe, (if same s t then f t else 0) = occurrences universe s * f s.
  Proof.
    unfold occurrences. induction universe as [|t rest IH]; cbn [sum count_occ]; [simpl; ring|].
    rewrite IH. destruct (same s t), (same t s); subst; rewrite ?S_INR; (easy || ring).
  Qed.

  Lemma matches_by_counts universe a b :
    NoDup universe -> incl a universe ->
    INR (matches a b) = ∑ t ∈ universe, occurrences a t * occurrences b t.
  Proof.
    intros Hdistinct. induction a as [|s a IH]; intros Hincl.
    - rewrite sum_zero; [reflexivity | intros; apply Rmult_0_l].
    - apply incl_cons_inv in Hincl as [Hs Hincl]. cbn [matches]. rewrite plus_INR, IH by assumption.
      replace (INR _) with (∑ t ∈ universe, (if same s t then occurrences b t else 0)).
      + rewrite <- sum_add. apply sum_ext. intros t _. unfold occurrences. cbn [count_occ].
        destruct (same s t); rewrite ?S_INR; ring.
      + rewrite pick_one. unfold occurrences.
        rewrite (proj1 (NoDup_count_occ' same universe) Hdistinct s Hs). apply Rmult_1_l.
  Qed.

  Lemma matches_kernel : is_kernel (fun a b => INR (matches a b)).
  Proof.
    apply psd_grams_kernel. intros I l x. set (universe := nodup same (flat_map x l)).
    set (phi a := occurrences a : Coordinates universe).
    assert (E : forall i j, In i l -> INR (matches (x i) (x j)) = ⟨phi (x i), phi (x j)⟩).
    { intros i j Hi. apply matches_by_counts; [apply NoDup_nodup|].
      intros s Hs. apply nodup_In, in_flat_map. eauto. }
    split; [intros i j Hi Hj; rewrite !E by assumption; apply inner_sym|]. intros v.
    replace (form _ _ _ _) with (form l (fun i j => ⟨phi (x i), phi (x j)⟩) v v).
    - apply (kernel_grams_psd _ (kernel_of_features phi)).
    - unfold form. termwise. now rewrite E.
  Qed.

  (** 2^k = exp(k ln 2), and the exponential of a kernel is a kernel. *)
  Lemma two_to_matches_kernel : is_kernel (fun a b => 2 ^ matches a b).
  Proof.
    apply (kernel_ext (fun a b => exp (ln 2 * INR (matches a b)))).
    - apply kernel_exp, kernel_scale, matches_kernel. pose proof ln_lt_2. lra.
    - intros a b. rewrite <- Rpower_pow by lra. unfold Rpower. f_equal. ring.
  Qed.

  Lemma matches_of_sets a b : NoDup b -> matches a b = length (intersection a b).
  Proof.
    intros Hb. induction a as [|s a IH]; simpl; [reflexivity|]. rewrite IH.
    destruct (in_dec same s b) as [Hin | Hout].
    - now rewrite (proj1 (NoDup_count_occ' same b) Hb s Hin).
    - now rewrite (proj1 (count_occ_not_In same b s) Hout).
  Qed.
End Matching.

(** All 2^n subsets of a set of n elements. *)
Fixpoint subsets (a : list nat) : list (list nat) :=
  match a with [] => [[]] | s :: rest => subsets rest ++ map (cons s) (subsets rest) end.

Definition has (a : list nat) (s : nat) : bool := if in_dec Nat.eq_dec s a then true else false.

(** All substrings of length k, overlapping ones included. A letter is its code point. *)
Fixpoint substrings (k : nat) (text : list nat) : list (list nat) :=
  match text with
  | [] => []
  | _ :: rest =>
      let start := firstn k text in
      if Nat.eqb (length start) k then start :: substrings k rest else []
  end.

Definition same_text := list_eq_dec Nat.eq_dec.

Definition finite_set := { members : list nat | NoDup members }.

Definition common (A B : finite_set) : nat :=
  length (intersection Nat.eq_dec (proj1_sig A) (proj1_sig B)).

(** ** Theorems *)

(** |A ∩ B| and 2^|A ∩ B| are kernels on finite sets.

    Proof idea: the first counts matching elements; the second is an exponential of the first.

    @claim non-vector-kernels: |A∩B| and 2^|A∩B| are kernels on finite sets. *)
Theorem set_kernels :
  is_kernel (fun A B => INR (common A B)) /\ is_kernel (fun A B => 2 ^ common A B).
Proof.
  split; eapply kernel_ext.
  1: apply (kernel_compose (@proj1_sig _ _) _ (matches_kernel Nat.eq_dec)).
  2: apply (kernel_compose (@proj1_sig _ _) _ (two_to_matches_kernel Nat.eq_dec)).
  all: intros A [b Hb]; simpl; now rewrite matches_of_sets.
Qed.

Example set_kernels_example : satisfiable (@set_kernels).
Proof. trivial. Qed.

(** For sets within a finite universe, |A ∩ B| has a feature for each element, "A has it", and
    2^|A ∩ B| one for each subset, "A has all of it".

    Proof idea: an element of both sets adds 1 to the first sum, and doubles the second.

    @claim non-vector-kernels: The first has a feature for each element, and the second one for each
    subset. *)
Theorem set_features universe (A B : finite_set) :
  NoDup universe -> incl (proj1_sig A) universe ->
  let a := has (proj1_sig A) in
  let b := has (proj1_sig B) in
  INR (common A B) = ∑ s ∈ universe, indicator (a s) * indicator (b s) /\
  2 ^ common A B = ∑ c ∈ subsets universe, indicator (forallb a c) * indicator (forallb b c).
Proof.
  intros Huniverse Hincl a b.
  replace (common A B) with (length (filter (fun s => a s && b s) universe)).
  - clearbody a b. clear. induction universe as [|s rest [IH IH']]; [simpl; lra|].
    cbn [filter sum subsets]. rewrite sum_app, sum_map, <- IH. cbn [forallb].
    destruct (a s), (b s); cbn [andb indicator length]; rewrite ?S_INR, <- ?IH';
      rewrite ?sum_zero by (intros; ring); simpl; lra.
  - apply Nat.le_antisymm; apply NoDup_incl_length; try apply NoDup_filter, proj2_sig;
      auto using NoDup_filter; intros s; unfold intersection, a, b, has; rewrite !filter_In;
      specialize (Hincl s); destruct (in_dec _ s (proj1_sig A)); simpl; intuition easy.
Qed.

Example set_features_example : satisfiable (@set_features).
Proof.
  exists (seq 0 2), (exist _ _ (seq_NoDup 2 0)), (exist _ _ (seq_NoDup 2 1)).
  auto using seq_NoDup, incl_refl.
Qed.

(** The number of matching substrings is a kernel: it is the sum, over any list of strings that
    holds all of the first text's substrings, of the products of their counts.

    Proof idea: group the matching pairs by the string that they share.

    @claim non-vector-kernels: The sum of products of substring counts is a kernel on strings. *)
Theorem substring_kernel k :
  let K s t := INR (matches same_text (substrings k s) (substrings k t)) in
  let count text u := occurrences same_text (substrings k text) u in
  is_kernel K /\
  forall strings s t, NoDup strings -> incl (substrings k s) strings ->
                      K s t = ∑ u ∈ strings, count s u * count t u.
Proof.
  split; [apply (kernel_compose (substrings k) _ (matches_kernel same_text))|].
  intros. now apply matches_by_counts.
Qed.

Example substring_kernel_example : satisfiable (@substring_kernel).
Proof. now exists 2%nat. Qed.
