(** * AdaBoost

    The vote of AdaBoost is a linear separator whose features are the weak hypotheses. Its training
    error falls exponentially with the rounds. *)

From Svmref Require Export Losses Boolean.

Section AdaBoost.
  Context {I : Type} (sample : list I) (y : I -> bool).

  (** ** Definitions *)

  Definition wrong (h : I -> bool) (i : I) : bool := xorb (h i) (y i).

  Definition weighted_error (D : I -> R) (h : I -> bool) : R :=
    ∑ i ∈ sample, D i * indicator (wrong h i).

  (** Divide wrong examples' weights by 2ε, and the others by 2(1 - ε). *)
  Definition reweight (D : I -> R) (h : I -> bool) (i : I) : R :=
    let eps := weighted_error D h in D i / (2 * if wrong h i then eps else 1 - eps).

  (** Each round with its ε, which is measured under the weights of that round. *)
  Fixpoint rounds (D : I -> R) (hypotheses : list (I -> bool)) : list ((I -> bool) * R) :=
    match hypotheses with
    | [] => []
    | h :: rest => (h, weighted_error D h) :: rounds (reweight D h) rest
    end.

  Definition vote (run : list ((I -> bool) * R)) (i : I) : R :=
    ∑ r ∈ run, ln ((1 - snd r) / snd r) * sign (fst r i).

  (** ∏ 2 √(ε (1 - ε)). *)
  Definition shrinkage (run : list ((I -> bool) * R)) : R :=
    fold_right (fun r product => 2 * sqrt (snd r * (1 - snd r)) * product) 1 run.

  (** ** One round *)

  Lemma reweight_halves D h :
    sum sample D = 1 -> 0 < weighted_error D h < 1 ->
    weighted_error (reweight D h) h = 1 / 2 /\ sum sample (reweight D h) = 1.
  Proof.
    intros Htotal Heps. set (eps := weighted_error D h) in *. split.
    - transitivity (eps * / (2 * eps)); [|field; lra]. unfold eps at 1, weighted_error.
      rewrite <- sum_scale_r. termwise. unfold reweight.
      fold eps. destruct (wrong h i); simpl; field; lra.
    - transitivity (eps * (/ (2 * eps) - / (2 * (1 - eps))) + sum sample D * / (2 * (1 - eps)));
        [|rewrite Htotal; field; lra].
      unfold eps at 1, weighted_error. rewrite <- !sum_scale_r, <- sum_add. termwise.
      unfold reweight. fold eps. destruct (wrong h i); simpl; field; lra.
  Qed.

  (** Reweighting multiplies by exp(-y a h / 2), with a = ln((1 - ε)/ε), and normalises. *)
  Lemma reweight_is_exponential D h i :
    let eps := weighted_error D h in
    0 < eps < 1 ->
    D i * exp (- (sign (y i) * (ln ((1 - eps) / eps) * sign (h i))) / 2)
    = 2 * sqrt (eps * (1 - eps)) * reweight D h i.
  Proof.
    intros eps Heps. set (a := ln _). set (s := exp (a / 2)). assert (Hs : 0 < s) by apply exp_pos.
    assert (Hodds : 1 - eps = eps * (s * s)).
    { unfold s. rewrite <- exp_plus, <- double_var. unfold a.
      rewrite exp_ln by (apply Rdiv_lt_0_compat; lra). field. lra. }
    replace (exp _) with (if wrong h i then s else / s)
      by (unfold wrong, s; destruct (h i), (y i); simpl; rewrite <- ?exp_Ropp; f_equal; lra).
    rewrite (sqrt_lem_1 _ (eps * s)); [|nra | nra | rewrite Hodds; ring].
    unfold reweight. fold eps. rewrite Hodds. destruct (wrong h i); field; lra.
  Qed.

  (** ** All rounds *)

  Lemma exponential_loss hypotheses : forall D,
    sum sample D = 1 -> (forall r, In r (rounds D hypotheses) -> 0 < snd r < 1) ->
    ∑ i ∈ sample, D i * exp (- (sign (y i) * vote (rounds D hypotheses) i) / 2)
    = shrinkage (rounds D hypotheses).
  Proof.
    induction hypotheses as [|h rest IH]; intros D Htotal Hweak; simpl in *.
    - rewrite <- Htotal at 1. termwise. unfold vote. simpl.
      replace (- _ / 2) with 0 by lra. rewrite exp_0. ring.
    - pose proof (Hweak _ (or_introl eq_refl)) as Heps. simpl in Heps.
      rewrite <- IH, <- sum_scale by (auto; now apply reweight_halves). termwise.
      rewrite <- Rmult_assoc, <- reweight_is_exponential, Rmult_assoc, <- exp_plus by assumption.
      unfold vote. simpl. do 2 f_equal. lra.
  Qed.

  Lemma shrinkage_exponential run :
    (forall r, In r run -> 0 < snd r < 1) ->
    0 <= shrinkage run <= exp (-2 * ∑ r ∈ run, (1 / 2 - snd r) * (1 / 2 - snd r)).
  Proof.
    induction run as [|[h eps] run IH]; intros Hweak; simpl in *; [rewrite Rmult_0_r, exp_0; lra|].
    pose proof (Hweak _ (or_introl eq_refl)) as Heps. simpl in Heps. destruct IH; [auto|].
    rewrite Rmult_plus_distr_l, exp_plus. set (t := -2 * ((1 / 2 - eps) * (1 / 2 - eps))).
    assert (0 <= 2 * sqrt (eps * (1 - eps)) <= exp t).
    { pose proof (exp_ineq1_le (t + t)) as Hline. rewrite exp_plus in Hline.
      pose proof (exp_pos t). pose proof (sqrt_pos (eps * (1 - eps))).
      assert (Hroot := sqrt_sqrt (eps * (1 - eps)) ltac:(nra)).
      split; [lra|]. apply Rsqr_incr_0_var; [unfold Rsqr, t in * |]; lra. }
    split; [apply Rmult_le_pos | apply Rmult_le_compat]; lra.
  Qed.
End AdaBoost.

(** ** Theorems *)

(** The training error, weighted by the starting distribution (1/m each, as a rule), is at most
    ∏ 2 √(ε_t (1 - ε_t)), which is at most exp(-2 ∑ (1/2 - ε_t)²).

    Proof idea: an error has exp(-y f / 2) ≥ 1, and the weights keep track of that exponential.

    @claim boosting-linear-separator: The linear vote's training error is at most
    Π2√(ε_t(1−ε_t)) ≤ exp(−2Σ(1/2−ε_t)²). *)
Theorem boosting_error_bound {I} (sample : list I) y D hypotheses :
  let run := rounds sample y D hypotheses in
  (forall i, In i sample -> 0 <= D i) -> sum sample D = 1 ->
  (forall r, In r run -> 0 < snd r < 1) ->
  ∑ i ∈ sample, D i * error (sign (y i) * vote run i) <= shrinkage run /\
  shrinkage run <= exp (-2 * ∑ r ∈ run, (1 / 2 - snd r) * (1 / 2 - snd r)).
Proof.
  intros run HD Htotal Hweak. split; [|now apply shrinkage_exponential].
  unfold run. rewrite <- exponential_loss by assumption. apply sum_le. intros i Hi.
  apply Rmult_le_compat_l; [auto|]. set (m := sign (y i) * _). unfold error.
  pose proof (exp_ineq1_le (- m / 2)). pose proof (exp_pos (- m / 2)).
  destruct (at_most_spec m 0); simpl; lra.
Qed.

Example boosting_error_bound_example : satisfiable (@boosting_error_bound).
Proof. exists nat, (seq 0 3), (Nat.eqb 0), (fun _ => 1 / 3), [fun _ => false]. calculate. Qed.

(** After reweighting, the weights still sum to 1 and the last hypothesis is worthless.

    Proof idea: the wrong examples weighed ε, and the others 1 - ε.

    @claim boosting-linear-separator: After reweighting, h_t has error exactly 1/2. *)
Theorem reweighting_neutralises {I} (sample : list I) y D h :
  sum sample D = 1 -> 0 < weighted_error sample y D h < 1 ->
  weighted_error sample y (reweight sample y D h) h = 1 / 2 /\
  sum sample (reweight sample y D h) = 1.
Proof. apply reweight_halves. Qed.

Example reweighting_neutralises_example : satisfiable (@reweighting_neutralises).
Proof. exists nat, (seq 0 3), (Nat.eqb 0), (fun _ => 1 / 3), (fun _ => false). calculate. Qed.
