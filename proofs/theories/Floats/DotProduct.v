(** * The rounding error of a dot product

    A BLAS may add the products in any order, in blocks, and with fused multiply-adds. One bound
    covers all of that:

      |computed - exact| ≤ γ_k ∑|x_i y_i| + n · 2⁻¹⁰⁷⁴,     γ_k = k u / (1 - k u),  u = 2⁻⁵³,

    where there are n terms and none is rounded more than k times. The model is Flocq's binary64
    with gradual underflow and no largest exponent: it describes every run that does not overflow.
    *)

From Coq Require Export Permutation.
From Flocq Require Import Core Relative Plus_error.
From Svmref Require Export Examples.

(** ** Definitions *)

(** Round to the nearest binary64 number, ties to even. *)
Definition fl : R -> R := round radix2 (FLT_exp (-1074) 53) ZnearestE.

Definition unit_roundoff : R := / 9007199254740992.  (* 2⁻⁵³ *)
Definition least_float : R := bpow radix2 (-1074).
Definition gamma (k : nat) : R := INR k * unit_roundoff / (1 - INR k * unit_roundoff).

(** A way to compute a dot product. *)
Inductive computation :=
| Zero
| Times (x y : R)
| Plus (a b : computation)
| Fma (x y : R) (a : computation).

Fixpoint value (c : computation) : R :=
  match c with
  | Zero => 0
  | Times x y => fl (x * y)
  | Plus a b => fl (value a + value b)
  | Fma x y a => fl (x * y + value a)
  end.

Fixpoint terms (c : computation) : list (R * R) :=
  match c with
  | Zero => []
  | Times x y => [(x, y)]
  | Plus a b => terms a ++ terms b
  | Fma x y a => (x, y) :: terms a
  end.

(** The most roundings that any one term passes through. Adding an empty accumulator is exact. *)
Fixpoint roundings (c : computation) : nat :=
  match c with
  | Zero => 0
  | Times _ _ => 1
  | Plus a b =>
      match terms a, terms b with
      | [], _ => roundings b
      | _, [] => roundings a
      | _, _ => S (Nat.max (roundings a) (roundings b))
      end
  | Fma _ _ a => S (roundings a)
  end.

(** c uses each pair exactly once, in any order, and rounds none more than k times. *)
Definition computes (k : nat) (pairs : list (R * R)) (c : computation) : Prop :=
  Permutation (terms c) pairs /\ (roundings c <= k)%nat.

(** m blocks of at most B terms, whose results are added in any order. *)
Inductive blocked (B : nat) : nat -> computation -> Prop :=
| one_block c : (length (terms c) <= B)%nat -> blocked B 1 c
| more_blocks m m' a b : blocked B m a -> blocked B m' b -> blocked B (m + m') (Plus a b).

Definition exact_dot (pairs : list (R * R)) : R := ∑ p ∈ pairs, fst p * snd p.
Definition magnitude (pairs : list (R * R)) : R := ∑ p ∈ pairs, Rabs (fst p * snd p).

(** ** One operation *)

Local Notation u := unit_roundoff.
Local Notation is_float := (generic_format radix2 (FLT_exp (-1074) 53)).
Local Instance precision_positive : Prec_gt_0 53 := eq_refl.

Lemma least_float_positive : 0 < least_float.
Proof. apply bpow_gt_0. Qed.

Lemma flocq_unit : / 2 * bpow radix2 (- (53) + 1) = u.
Proof. unfold u. simpl. lra. Qed.

Lemma fl_error t : Rabs (fl t - t) <= u * Rabs t + least_float / 2.
Proof.
  destruct (error_N_FLT radix2 (-1074) 53 eq_refl (fun n => negb (Z.even n)) t)
    as (e & h & He & Hh & _ & E).
  rewrite flocq_unit in He. fold least_float in Hh. unfold fl. rewrite E.
  replace (t * (1 + e) + h - t) with (e * t + h) by ring.
  apply (Rle_trans _ _ _ (Rabs_triang _ _)). rewrite Rabs_mult. pose proof (Rabs_pos t). nra.
Qed.

(** A sum of floats loses nothing to underflow. *)
Lemma fl_plus_error a b :
  is_float a -> is_float b -> Rabs (fl (a + b) - (a + b)) <= u * Rabs (a + b) + 0.
Proof.
  intros Ha Hb.
  destruct (FLT_plus_error_N_ex radix2 (-1074) 53 (fun n => negb (Z.even n)) a b Ha Hb)
    as (e & He & E).
  apply (fun H => Rle_trans _ _ _ H (u_rod1pu_ro_le_u_ro _ _)) in He. unfold u_ro in He.
  rewrite flocq_unit in He. unfold fl. rewrite E.
  replace ((a + b) * (1 + e) - (a + b)) with (e * (a + b)) by ring.
  rewrite Rabs_mult. pose proof (Rabs_pos (a + b)). nra.
Qed.

Lemma fl_nonneg t : 0 <= t -> 0 <= fl t.
Proof. intros Ht. apply round_ge_generic; auto using generic_format_0 with typeclass_instances. Qed.

Lemma value_is_float c : is_float (value c).
Proof.
  destruct c;
    [apply generic_format_0 | apply generic_format_round; auto with typeclass_instances ..].
Qed.

Lemma fl_value c : fl (value c) = value c.
Proof. apply round_generic; auto using value_is_float with typeclass_instances. Qed.

Lemma value_of_nothing c : terms c = [] -> value c = 0.
Proof.
  induction c as [| |a IHa b IHb|]; simpl; try easy. intros [Ha Hb]%app_eq_nil.
  rewrite IHa, IHb, Rplus_0_r by assumption. apply (fl_value Zero).
Qed.

(** ** Many operations *)

(** The error that k roundings may leave. *)
Definition allowance (k : nat) (pairs : list (R * R)) : R :=
  ((1 + u) ^ k - 1) * magnitude pairs + (1 + u) ^ k * (size pairs * (least_float / 2)).

Lemma growth_at_least_one k : 1 <= (1 + u) ^ k.
Proof. apply pow_R1_Rle. unfold u. lra. Qed.

Lemma magnitude_nonneg pairs : 0 <= magnitude pairs.
Proof. apply sum_nonneg. intros. apply Rabs_pos. Qed.

Lemma allowance_app k l l' : allowance k (l ++ l') = allowance k l + allowance k l'.
Proof. unfold allowance, magnitude. rewrite sum_app, size_app. ring. Qed.

(** Rounding a number t that is near the exact sum, with room left for [lost], the new
    underflow. *)
Lemma one_more_rounding k pairs t rounded lost :
  0 <= lost -> Rabs (t - exact_dot pairs) + lost <= allowance k pairs ->
  Rabs (rounded - t) <= u * Rabs t + lost ->
  Rabs (rounded - exact_dot pairs) <= allowance (S k) pairs.
Proof.
  replace (allowance (S k) pairs) with ((1 + u) * allowance k pairs + u * magnitude pairs)
    by (unfold allowance; simpl; ring).
  generalize (sum_abs pairs (fun p => fst p * snd p)). fold (exact_dot pairs) (magnitude pairs).
  unfold u. by_cases; lra.
Qed.

Lemma allowance_of_one k p : least_float / 2 <= allowance k [p].
Proof.
  pose proof (growth_at_least_one k). pose proof (magnitude_nonneg [p]).
  pose proof least_float_positive. unfold allowance, size. simpl INR. nra.
Qed.

Lemma error_within_allowance c : forall k,
  (roundings c <= k)%nat -> Rabs (value c - exact_dot (terms c)) <= allowance k (terms c).
Proof.
  pose proof least_float_positive as Hleast.
  induction c as [|x y|a IHa b IHb|x y a IHa]; intros k Hk; cbn [value terms roundings] in *.
  - unfold allowance, exact_dot, magnitude, size. simpl. by_cases; lra.
  - destruct k as [|k]; [lia|].
    apply (one_more_rounding k _ (x * y) _ (least_float / 2)); [lra | | apply fl_error].
    pose proof (allowance_of_one k (x, y)). unfold exact_dot. simpl. by_cases; lra.
  - destruct (terms a)
      as [|p l] eqn:Ha; [rewrite (value_of_nothing a Ha), Rplus_0_l, fl_value; auto|].
    destruct (terms b) as [|q l'] eqn:Hb;
      [rewrite (value_of_nothing b Hb), Rplus_0_r, fl_value, app_nil_r; auto|].
    destruct k as [|k]; [lia|].
    apply (one_more_rounding k _ (value a + value b) _ 0);
      [lra | | apply fl_plus_error; apply value_is_float].
    generalize (IHa k ltac:(lia)) (IHb k ltac:(lia)). unfold exact_dot.
    rewrite allowance_app, sum_app. by_cases; lra.
  - destruct k as [|k]; [lia|].
    apply (one_more_rounding k _ (x * y + value a) _ (least_float / 2)); [lra | | apply fl_error].
    generalize (IHa k ltac:(lia)) (allowance_of_one k (x, y)).
    rewrite (allowance_app k [(x, y)] (terms a) : allowance k ((x, y) :: terms a) = _).
    unfold exact_dot. simpl. by_cases; lra.
Qed.

(** (1 + u)^k ≤ 1 / (1 - k u) = 1 + γ_k. *)
Lemma growth_le_gamma k : INR k * u <= 1 / 2 -> (1 + u) ^ k - 1 <= gamma k <= 1.
Proof.
  intros Hk. assert (Hbernoulli : (1 + u) ^ k * (1 - INR k * u) <= 1).
  { clear Hk. induction k as [|k IH]; [simpl; lra|]. rewrite S_INR. cbn [pow].
    pose proof (growth_at_least_one k). pose proof (pos_INR k). unfold u in *. nra. }
  assert (Hgamma : gamma k * (1 - INR k * u) = INR k * u) by (unfold gamma; field; lra). nra.
Qed.

Lemma sum_permutation {I} (l l' : list I) f : Permutation l l' -> sum l f = sum l' f.
Proof. induction 1; simpl; lra. Qed.

(** ** Theorems *)

(** The bound, in terms of the number k of roundings.

    Proof idea: each rounding multiplies by at most 1 + u, and each product may underflow once. *)
Theorem dot_product_error k pairs c :
  computes k pairs c -> INR k * u <= 1 / 2 ->
  Rabs (value c - exact_dot pairs) <= gamma k * magnitude pairs + size pairs * least_float.
Proof.
  intros [Horder Hk] [Hgrowth Hgamma]%growth_le_gamma. unfold exact_dot, magnitude, size.
  rewrite <- !(sum_permutation _ _ _ Horder), <- (Permutation_length Horder).
  apply (Rle_trans _ _ _ (error_within_allowance c k Hk)). apply Rplus_le_compat.
  - apply Rmult_le_compat_r; [apply magnitude_nonneg | assumption].
  - fold (size (terms c)). pose proof least_float_positive. pose proof (size_nonneg (terms c)).
    assert (0 <= size (terms c) * least_float) by nra. nra.
Qed.

Example dot_product_error_example : satisfiable (@dot_product_error).
Proof.
  exists 2%nat, [(1, 2); (3, 4)], (Fma 3 4 (Times 1 2)).
  repeat split; [constructor | easy | calculate].
Qed.

(** Any computation with n terms rounds each at most n times. So k = n always serves.

    Proof idea: each rounding after a term's first joins it with another term. *)
Theorem any_order pairs c : Permutation (terms c) pairs -> computes (length pairs) pairs c.
Proof.
  intros Horder. split; [assumption|]. rewrite <- (Permutation_length Horder). clear.
  induction c as [| |a IHa b IHb|]; simpl; try lia.
  rewrite app_length. destruct (terms a), (terms b); simpl in *; lia.
Qed.

Example any_order_example : satisfiable (@any_order).
Proof. now exists [(1, 2); (3, 4)], (Plus (Plus Zero (Times 1 2)) (Times 3 4)). Qed.

(** For m blocks of at most B terms, k = B + m serves.

    Proof idea: at most B roundings within a block, and fewer than m after it. *)
Theorem any_blocks B m pairs c :
  blocked B m c -> Permutation (terms c) pairs -> computes (B + m) pairs c.
Proof.
  intros Hblocked Horder. split; [assumption|]. clear Horder.
  enough (1 <= m /\ roundings c < B + m)%nat by lia.
  induction Hblocked as [c Hc | m m' a b _ IHa _ IHb].
  - pose proof (proj2 (any_order _ c (Permutation_refl _))). lia.
  - simpl. destruct (terms a), (terms b); lia.
Qed.

Example any_blocks_example : satisfiable (@any_blocks).
Proof.
  exists 1%nat, (1 + 1)%nat, [(1, 2); (3, 4)], (Plus (Times 1 2) (Times 3 4)).
  split; [apply more_blocks; now apply one_block | easy].
Qed.
