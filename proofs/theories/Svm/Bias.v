(** * The interval of optimal biases

    w is unique, but b need not be. One KKT point determines all the optimal biases. *)

From Svmref Require Export Uniqueness.

(** ** Definitions *)

Section Definitions.
  Context {V : Space} {I : Type} (P : problem V I) (alpha : I -> R).

  (** The bias that would put row i exactly on its margin. *)
  Definition breakpoint (i : I) : R := label P i - ⟨weights P alpha, point P i⟩.

  Definition below_cap (i : I) : Prop :=
    match cost P i with Finite c => alpha i < c | Infinite => True end.

  (** The rows that keep b from falling below their breakpoint, and from rising above it. *)
  Definition bounds_below (i : I) : Prop :=
    (label P i = 1 /\ below_cap i) \/ (label P i = -1 /\ 0 < alpha i).

  Definition bounds_above (i : I) : Prop :=
    (label P i = -1 /\ below_cap i) \/ (label P i = 1 /\ 0 < alpha i).
End Definitions.

(** ** Theorems *)

(** Only the inner products of w matter. *)
Lemma same_weights {V I} (P : problem V I) w w' b :
  ‖w' ⊖ w‖² = 0 -> feasible P w' b -> feasible P w b /\ primal P w b = primal P w' b.
Proof.
  intros Hsame [Hb Hm].
  assert (Hmargin : forall i, margin P w b i = margin P w' b i).
  { intros i. unfold margin, score. now rewrite (same_inner w' w). }
  split; [split; [assumption | intros i; rewrite Hmargin; auto]|].
  unfold primal, total_penalty.
  rewrite (same_inner w' w w'), (inner_sym w w'), (same_inner w' w w) by assumption.
  f_equal. termwise. now rewrite Hmargin.
Qed.

(** Given one KKT point (α, b), a bias b' is optimal exactly when (α, b') is a KKT point too.

    Proof idea: every optimum has the weights w(α) and the value D(α), so its gap with α is 0.

    @claim svm-support-vectors: Given one KKT point (α, b), a bias is optimal if and only if it
    meets the KKT conditions with α. *)
Theorem optimal_biases {V I} (P : problem V I) alpha b b' :
  well_posed P -> kkt P alpha b -> (exists w', optimal P w' b') <-> kkt P alpha b'.
Proof.
  intros HP Hkkt. split; [|intros H; exists (weights P alpha); now apply kkt_optimal].
  intros [w' Hw']. destruct (kkt_optimal P alpha b HP Hkkt) as (Hw & Hvalue & _).
  destruct (weights_unique P _ _ _ _ HP Hw Hw') as [Hsame _].
  destruct (same_weights P _ _ b' Hsame (proj1 Hw')) as [Hfeasible Hprimal].
  apply kkt_iff_no_gap; [assumption|]. split; [apply Hkkt | split; [assumption|]].
  rewrite Hprimal, <- Hvalue. apply Rle_antisym; [apply Hw', Hw | apply Hw, Hw'].
Qed.

Example optimal_biases_example : satisfiable (@optimal_biases).
Proof. exists Line, bool, (two_points (Finite 1)), (fun _ => 1), (-1), 0. calculate. Qed.

(** Under hinge loss with a free bias, the optimal biases are exactly the interval from the greatest
    breakpoint that bounds below to the least that bounds above. Either end may be infinite.

    Proof idea: solve each row's KKT condition for b.

    @claim svm-uniqueness: Under hinge loss the optimal free biases are exactly an interval, whose
    ends are read off any one KKT point. *)
Theorem bias_interval {V I} (P : problem V I) alpha b b' :
  well_posed P -> bias P = Free -> loss P = Hinge -> kkt P alpha b ->
  (exists w', optimal P w' b') <->
  forall i, In i (rows P) ->
    (bounds_below P alpha i -> breakpoint P alpha i <= b') /\
    (bounds_above P alpha i -> b' <= breakpoint P alpha i).
Proof.
  intros HP Hbias Hloss Hkkt. rewrite (optimal_biases P alpha b b' HP Hkkt).
  assert (Hrow : forall i, In i (rows P) ->
    complementary (loss P) (cost P i) (alpha i) (margin P (weights P alpha) b' i) <->
    (bounds_below P alpha i -> breakpoint P alpha i <= b') /\
    (bounds_above P alpha i -> b' <= breakpoint P alpha i)).
  { intros i Hi. unfold bounds_below, bounds_above, below_cap, breakpoint, margin, score.
    rewrite Hloss. destruct (HP i Hi) as [[-> | ->] _], (cost P i); simpl; lra. }
  split.
  - intros (_ & _ & H) i Hi. apply Hrow; auto.
  - intros H. split; [apply Hkkt|]. split; [unfold bias_matches; now rewrite Hbias|].
    intros i Hi. apply Hrow; auto.
Qed.

(** With C = 1 on (0, -) and (1, +), every b in [-1, 0] is optimal. *)
Example bias_interval_example : satisfiable (@bias_interval).
Proof. exists Line, bool, (two_points (Finite 1)), (fun _ => 1), (-1), 0. calculate. Qed.

(** The soft margin's bias need not be unique: with C = 1 on (0, -) and (1, +), w = 1 is optimal
    with every b in [-1, 0].

    Proof idea: α = (1, 1) meets the KKT conditions with each of them.

    @claim svm-uniqueness: The soft margin's bias need not be unique. *)
Theorem soft_bias_not_unique b : -1 <= b <= 0 -> optimal (two_points (Finite 1)) 1 b.
Proof.
  intros Hb. replace 1 with (weights (two_points (Finite 1)) (fun _ => 1)) at 2 by calculate.
  apply (kkt_optimal (two_points (Finite 1))); calculate.
Qed.

Example soft_bias_not_unique_example : satisfiable (@soft_bias_not_unique).
Proof. exists (-1 / 2). calculate. Qed.
