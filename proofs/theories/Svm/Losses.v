(** * Losses, one row at a time

    All that distinguishes the formulations of the SVM happens within a row: its cost C, its margin
    m = y f(x) and its multiplier a. This file proves the one inequality that duality needs of a
    row, and says when it is an equality. *)

From Svmref Require Export Examples.

(** ** Definitions *)

Inductive loss_kind := Hinge | SquaredHinge.

(** An infinite cost turns a row's loss into the hard constraint m ≥ 1. *)
Inductive cost_value := Finite (c : R) | Infinite.

Definition hinge (m : R) : R := Rmax 0 (1 - m).

Definition cost_allowed (C : cost_value) : Prop :=
  match C with Finite c => 0 <= c | Infinite => True end.

Definition margin_allowed (C : cost_value) (m : R) : Prop :=
  match C with Finite _ => True | Infinite => 1 <= m end.

Definition multiplier_allowed (loss : loss_kind) (C : cost_value) (a : R) : Prop :=
  0 <= a /\
  match C, loss with
  | Finite c, Hinge => a <= c
  | Finite c, SquaredHinge => c = 0 -> a = 0
  | Infinite, _ => True
  end.

(** What a row adds to the primal objective. *)
Definition penalty (loss : loss_kind) (C : cost_value) (m : R) : R :=
  match C, loss with
  | Finite c, Hinge => c * hinge m
  | Finite c, SquaredHinge => c * (hinge m * hinge m)
  | Infinite, _ => 0
  end.

(** What a row adds to the dual objective. (Where c = 0, also a = 0, and this is 0.) *)
Definition reward (loss : loss_kind) (C : cost_value) (a : R) : R :=
  match C, loss with
  | Finite c, SquaredHinge => a - a * a / (4 * c)
  | _, _ => a
  end.

(** A row's share of the duality gap. *)
Definition row_gap loss C (a m : R) : R := penalty loss C m - reward loss C a + a * m.

(** A row's KKT condition. *)
Definition complementary (loss : loss_kind) (C : cost_value) (a m : R) : Prop :=
  match C, loss with
  | Finite c, Hinge => (a < c -> 1 <= m) /\ (0 < a -> m <= 1)
  | Finite c, SquaredHinge => a = 2 * c * hinge m
  | Infinite, _ => 1 <= m /\ (0 < a -> m <= 1)
  end.

(** ** The gap of a row *)

Lemma hinge_cases m : (m <= 1 /\ hinge m = 1 - m) \/ (1 < m /\ hinge m = 0).
Proof. unfold hinge. by_cases; lra. Qed.

Lemma hinge_bounds m : 0 <= hinge m /\ 1 - m <= hinge m.
Proof. destruct (hinge_cases m); lra. Qed.

Lemma penalty_nonneg loss C m : cost_allowed C -> 0 <= penalty loss C m.
Proof.
  destruct (hinge_bounds m), C, loss; simpl; auto using Rmult_le_pos, Rle_refl.
Qed.

(** The squared hinge in terms of t = a / (2c), which avoids dividing by c. *)
Lemma squared_row_gap c a m :
  0 <= c -> multiplier_allowed SquaredHinge (Finite c) a ->
  exists t, 0 <= t /\ a = 2 * c * t /\
    row_gap SquaredHinge (Finite c) a m
    = c * ((hinge m - t) * (hinge m - t)) + a * (hinge m - (1 - m)).
Proof.
  unfold row_gap. simpl. intros [Hc | <-] [Ha Hzero].
  - exists (a / (2 * c)). repeat split; [|field; lra ..].
    apply Rle_mult_inv_pos; lra.
  - exists 0. rewrite Hzero by reflexivity. repeat split; lra.
Qed.

Section Row.
  Context (loss : loss_kind) (C : cost_value) (a m : R).
  Context (HC : cost_allowed C) (Ha : multiplier_allowed loss C a).

  Lemma row_gap_nonneg : margin_allowed C m -> 0 <= row_gap loss C a m.
  Proof.
    destruct C as [c|]; [destruct loss|]; intros Hm.
    - unfold row_gap. destruct Ha. simpl in *. destruct (hinge_cases m) as [[? ->] | [? ->]]; nra.
    - destruct (squared_row_gap c a m HC Ha) as (t & _ & _ & ->). destruct Ha, (hinge_bounds m).
      apply Rplus_le_le_0_compat; apply Rmult_le_pos; (apply square_nonneg || simpl in *; lra).
    - unfold row_gap. destruct Ha. simpl in *. nra.
  Qed.

  Lemma complementary_iff :
    complementary loss C a m <-> margin_allowed C m /\ row_gap loss C a m = 0.
  Proof.
    destruct C as [c|]; [destruct loss|].
    - unfold row_gap. destruct Ha as [[Hlow | Hlow] [Hhigh | Hhigh]]; simpl;
        destruct (hinge_cases m) as [[? ->] | [? ->]];
        (split; intros [? ?]; repeat split; intros; nra).
    - destruct (squared_row_gap c a m HC Ha) as (t & Ht & Hat & ->). simpl.
      destruct HC as [Hc | <-]; [|rewrite Hat; split; intros; repeat split; lra]. split.
      + intros E. assert (t = hinge m) by nra. subst t. rewrite E.
        destruct (hinge_cases m) as [[_ ->] | [_ ->]]; split; trivial; ring.
      + intros [_ E]. destruct Ha, (hinge_bounds m).
        assert (Hsquare : (hinge m - t) * (hinge m - t) <= 0) by nra.
        replace (hinge m) with t by nra. assumption.
    - unfold row_gap. destruct Ha as [[Hlow | Hlow] _]; simpl;
        (split; intros [? ?]; repeat split; intros; nra).
  Qed.
End Row.

(** ** Convexity *)

Lemma hinge_convex t m m' :
  0 <= t <= 1 -> hinge ((1 - t) * m + t * m') <= (1 - t) * hinge m + t * hinge m'.
Proof. intros Ht. destruct (hinge_bounds m), (hinge_bounds m'). apply Rmax_lub; nra. Qed.

Lemma penalty_convex loss C t m m' :
  cost_allowed C -> 0 <= t <= 1 ->
  penalty loss C ((1 - t) * m + t * m') <= (1 - t) * penalty loss C m + t * penalty loss C m'.
Proof.
  intros HC Ht. pose proof (hinge_convex t m m' Ht) as Hconvex.
  destruct C as [c|]; [destruct loss|]; simpl in *; [nra | | lra].
  destruct (hinge_bounds ((1 - t) * m + t * m')) as [Hnonneg _].
  set (h := hinge (_ + _)) in *. set (p := hinge m) in *. set (q := hinge m') in *.
  assert (h * h <= ((1 - t) * p + t * q) * ((1 - t) * p + t * q)) by nra.
  assert (0 <= t * (1 - t) * ((p - q) * (p - q))) by (apply Rmult_le_pos, square_nonneg; nra).
  assert (h * h <= (1 - t) * (p * p) + t * (q * q)) by lra. nra.
Qed.

(** ** The hinge loss bounds the error *)

(** 1 for an error (a tie errs), else 0. *)
Definition error (m : R) : R := indicator (at_most m 0).

(** The hinge loss is at least the 0/1 error, for one margin and so for a whole sample.

    Proof idea: an error has m ≤ 0, hence 1 - m ≥ 1.

    @claim hinge-bounds-error: 1[t ≤ 0] ≤ max(0, 1 − t), so total hinge loss is at least the number
    of training errors. *)
Theorem hinge_bounds_error {I} (sample : list I) (margin : I -> R) :
  (forall m, error m <= hinge m) /\
  ∑ i ∈ sample, error (margin i) <= ∑ i ∈ sample, hinge (margin i).
Proof.
  assert (H : forall m, error m <= hinge m).
  { intros m. unfold error. destruct (hinge_bounds m), (at_most_spec m 0); simpl; lra. }
  auto using sum_le.
Qed.

Example hinge_bounds_error_example : satisfiable (@hinge_bounds_error).
Proof. now exists R, [-1; 0; 2], (fun m => m). Qed.

(** The hinge loss is the least slack that the two linear constraints allow. This is why minimising
    it is a linear program.

    Proof idea: a maximum is the least upper bound of its two arguments.

    @claim hinge-bounds-error: The hinge loss is the least ξ with ξ ≥ 0 and ξ ≥ 1 − t, which makes
    its minimisation a linear program. *)
Theorem hinge_is_least_slack m xi : hinge m <= xi <-> 0 <= xi /\ 1 - m <= xi.
Proof. destruct (hinge_cases m); lra. Qed.

Example hinge_is_least_slack_example : satisfiable (@hinge_is_least_slack).
Proof. now exists 0, 1. Qed.

(** The least hinge loss need not come with the fewest errors. On (1, +), (1, +), (3, -), the only
    minimiser w = -1/3 errs twice, and w = 1 errs once.

    Proof idea: the total loss is piecewise linear in w, and falls until w = -1/3.

    @claim hinge-bounds-error: The minimiser of the hinge loss need not have the fewest errors. *)
Theorem hinge_minimiser_errs_more :
  let total (f : R -> R) w := f w + f w + f (- (3 * w)) in
  (forall w, w <> -1 / 3 -> total hinge (-1 / 3) < total hinge w) /\
  total error (-1 / 3) = 2 /\ total error 1 = 1.
Proof.
  cbv zeta. split; [intros w Hw; unfold hinge; by_cases; lra|].
  unfold error, at_most. by_cases; simpl; lra.
Qed.

Example hinge_minimiser_errs_more_example : satisfiable (@hinge_minimiser_errs_more).
Proof. trivial. Qed.
