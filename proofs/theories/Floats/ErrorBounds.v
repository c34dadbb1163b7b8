(** * The error bounds as the float checker computes them

    The bound of [DotProduct.v] holds a real number, ∑|x_i y_i|, that a program can only compute
    with rounding; and then it rounds the bound itself. This file proves the two formulas of
    svmref/arithmetic/rounding.py with all of those roundings in them. The constants are extracted,
    and the bridge tests compare them with the Python's. *)

From Flocq Require Import Core.
From Svmref Require Export DotProduct Rationals.

(** ** Definitions *)

Definition max_roundings : Z := 2 ^ 32.
Definition max_terms : Z := 2 ^ 50.
Definition least_slack : Q := 65537 # 65536.  (* 1 + 2⁻¹⁶ *)
Definition least_tiny : Q := 1 # 2 ^ 1022.
Definition least_gamma (k : Z) : Q := k # Z.to_pos (2 ^ 53 - k).

Definition upper (slack tiny computed : R) : R := fl (fl (computed * slack) + tiny).

Definition dot_error (slack tiny g computed_size : R) : R :=
  upper slack tiny (fl (g * computed_size)).

Definition absolute (pairs : list (R * R)) : list (R * R) :=
  map (fun p => (Rabs (fst p), Rabs (snd p))) pairs.

Definition within_limits (slack tiny : R) (k : nat) (pairs : list (R * R)) : Prop :=
  ⟦least_slack⟧ <= slack /\ ⟦least_tiny⟧ <= tiny /\
  INR k <= IZR max_roundings /\ size pairs <= IZR max_terms.

(** ** The constants *)

Lemma least_tiny_value : ⟦least_tiny⟧ = 2 ^ 52 * least_float.
Proof.
  transitivity (bpow radix2 (52 + -1074)); [apply Rmult_1_l|].
  rewrite bpow_plus. apply Rmult_eq_compat_r. simpl. lra.
Qed.

Lemma gamma_small k :
  INR k <= IZR max_roundings ->
  INR k * unit_roundoff <= 1 / 2 /\ 0 <= gamma k <= / 2 ^ 20 /\
  ⟦least_gamma (Z.of_nat k)⟧ = gamma k.
Proof.
  change max_roundings with 4294967296%Z. intros Hk. pose proof (pos_INR k).
  assert (Hgamma : gamma k * (1 - INR k * unit_roundoff) = INR k * unit_roundoff)
    by (unfold gamma, unit_roundoff; field; lra).
  unfold unit_roundoff in Hgamma |- *. repeat split; [lra | nra | nra |].
  unfold least_gamma, Q2R, gamma, unit_roundoff. cbn [Qnum Qden].
  change (2 ^ 53)%Z with 9007199254740992%Z. rewrite INR_IZR_INZ in *. pose proof (le_IZR _ _ Hk).
  rewrite Z2Pos.id, minus_IZR by lia. field. lra.
Qed.

(** ** Rounding the bound *)

Lemma fl_lower t : 0 <= t -> t * (1 - unit_roundoff) - least_float / 2 <= fl t.
Proof. intros Ht. generalize (fl_error t). by_cases; lra. Qed.

(** Its own two roundings use up little of what [upper] adds. *)
Lemma upper_lower slack tiny t :
  ⟦least_slack⟧ <= slack -> ⟦least_tiny⟧ <= tiny -> 0 <= t ->
  t * (1 + / 2 ^ 17) + 2 ^ 51 * least_float <= upper slack tiny t.
Proof.
  rewrite least_tiny_value. unfold least_slack, Q2R. cbn [Qnum Qden]. intros Hslack Htiny Ht.
  pose proof least_float_positive. assert (Hproduct : t * (65537 / 65536) <= t * slack) by nra.
  assert (Hnonneg : 0 <= t * slack) by lra. pose proof (fl_nonneg _ Hnonneg).
  generalize (fl_lower _ Hnonneg) (fl_lower (fl (t * slack) + tiny) ltac:(lra)).
  unfold upper, unit_roundoff. lra.
Qed.

Lemma value_nonneg c : (forall p, In p (terms c) -> 0 <= fst p * snd p) -> 0 <= value c.
Proof.
  induction c as [|x y|a IHa b IHb|x y a IHa]; simpl; intros H; [lra | apply fl_nonneg ..].
  - apply (H (x, y)). auto.
  - apply Rplus_le_le_0_compat; auto using in_or_app.
  - apply Rplus_le_le_0_compat; [apply (H (x, y))|]; auto.
Qed.

(** The computed ∑|x_i y_i| is nearly as large as the true one. *)
Lemma computed_magnitude slack tiny k pairs c :
  within_limits slack tiny k pairs -> computes k (absolute pairs) c ->
  0 <= value c /\ magnitude pairs * (1 - / 2 ^ 20) <= value c + 2 ^ 50 * least_float.
Proof.
  intros (_ & _ & (Hk & Hgamma & _)%gamma_small & Hn) Hc. split.
  - apply value_nonneg. intros p (q & <- & _)%(Permutation_in _ (proj1 Hc))%in_map_iff.
    apply Rmult_le_pos; apply Rabs_pos.
  - generalize (dot_product_error k _ c Hc Hk).
    replace (exact_dot (absolute pairs)) with (magnitude pairs)
      by (unfold exact_dot, absolute; rewrite sum_map; termwise; apply Rabs_mult).
    replace (magnitude (absolute pairs)) with (magnitude pairs)
      by (unfold magnitude, absolute; rewrite sum_map; termwise; simpl;
          now rewrite <- Rabs_mult, Rabs_Rabsolu).
    replace (size (absolute pairs)) with (size pairs)
      by (unfold size, absolute; now rewrite map_length).
    change max_terms with 1125899906842624%Z in Hn.
    pose proof (magnitude_nonneg pairs). pose proof least_float_positive. by_cases; nra.
Qed.

(** ** Theorems *)

(** [upper] of a computed sum of nonnegative products is at least the true sum.

    Proof idea: the slack 2⁻¹⁶ pays for γ_k ≤ 2⁻²⁰, and tiny pays for the underflows. *)
Theorem upper_sound slack tiny k pairs c :
  within_limits slack tiny k pairs -> computes k (absolute pairs) c ->
  magnitude pairs <= upper slack tiny (value c).
Proof.
  intros Hlimits Hc. destruct (computed_magnitude _ _ _ _ _ Hlimits Hc) as [Hnonneg Hclose].
  destruct Hlimits as (Hslack & Htiny & _). pose proof (upper_lower _ _ _ Hslack Htiny Hnonneg).
  pose proof least_float_positive. lra.
Qed.

Lemma one_term_within_limits p : within_limits ⟦least_slack⟧ ⟦least_tiny⟧ 1 [p].
Proof. repeat split; try apply Rle_refl; now apply (IZR_le 1). Qed.

Example upper_sound_example : satisfiable (@upper_sound).
Proof.
  exists ⟦least_slack⟧, ⟦least_tiny⟧, 1%nat, [(3, -4)], (Times (Rabs 3) (Rabs (-4))).
  split; [apply one_term_within_limits | easy].
Qed.

(** [dot_error], computed in floats from the computed ∑|x_i y_i|, bounds the error of the computed
    dot product. The two sums need not be added in the same order.

    Proof idea: [dot_product_error], with the true magnitude bounded by the computed one. *)
Theorem dot_error_sound slack tiny g k pairs dot dot_of_absolutes :
  within_limits slack tiny k pairs -> ⟦least_gamma (Z.of_nat k)⟧ <= g ->
  computes k pairs dot -> computes k (absolute pairs) dot_of_absolutes ->
  Rabs (value dot - exact_dot pairs) <= dot_error slack tiny g (value dot_of_absolutes).
Proof.
  intros Hlimits Hg Hdot Hc. destruct (computed_magnitude _ _ _ _ _ Hlimits Hc) as [Hnonneg Hclose].
  destruct Hlimits as (Hslack & Htiny & (Hk & Hgamma & E)%gamma_small & Hn). rewrite E in Hg.
  apply (Rle_trans _ _ _ (dot_product_error k _ _ Hdot Hk)).
  set (computed := value dot_of_absolutes) in *. pose proof least_float_positive.
  assert (Hproduct : 0 <= gamma k * computed <= g * computed) by nra.
  assert (Hrelative : gamma k * magnitude pairs * (1 - / 2 ^ 20)
                      <= g * computed + 2 ^ 30 * least_float) by nra.
  change max_terms with 1125899906842624%Z in Hn.
  assert (Hunderflow : size pairs * least_float <= 2 ^ 50 * least_float) by nra.
  assert (Hpositive : 0 <= g * computed) by lra.
  generalize (fl_lower _ Hpositive) (upper_lower _ _ _ Hslack Htiny (fl_nonneg _ Hpositive)).
  unfold dot_error, unit_roundoff. lra.
Qed.

Example dot_error_sound_example : satisfiable (@dot_error_sound).
Proof.
  exists ⟦least_slack⟧, ⟦least_tiny⟧, ⟦least_gamma 1⟧, 1%nat, [(3, -4)], (Times 3 (-4)),
    (Times (Rabs 3) (Rabs (-4))).
  split; [apply one_term_within_limits | split; [apply Rle_refl | easy]].
Qed.
