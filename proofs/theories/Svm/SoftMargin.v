(** * The soft margin, and the rows that matter *)

From Svmref Require Export Duality.

(** ** Definitions *)

Section SlackProgram.
  Context {V : Space} {I : Type} (P : problem V I) (C : I -> R).

  (** The textbook program has a slack variable ξ_i for each row. *)
  Definition slacks_allowed (w : V) (b : R) (xi : I -> R) : Prop :=
    forall i, In i (rows P) -> 0 <= xi i /\ 1 - margin P w b i <= xi i.

  Definition slack_objective (w : V) (b : R) (xi : I -> R) : R :=
    ‖w‖² / 2 + bias_penalty P b + ∑ i ∈ rows P, C i * xi i.

  Definition softened : problem V I := with_costs P (fun i => Finite (C i)).
End SlackProgram.

(** The problem on the rows with α_i > 0 alone. *)
Definition on_support {V I} (P : problem V I) (alpha : I -> R) : problem V I :=
  with_rows P (filter (fun i => negb (at_most (alpha i) 0)) (rows P)).

(** ** Theorems *)

(** The program with slack variables is the hinge-loss problem: for every (w, b) the hinge losses
    are allowed slacks, they give [primal], and no other allowed slacks do as well.

    Proof idea: the hinge loss is the least allowed slack, and costs are positive.

    @claim svm-soft-margin: The slack program is always feasible, and for every (w, b) its only best
    slacks are the hinge losses. *)
Theorem best_slack_is_hinge {V I} (P : problem V I) C w b xi :
  loss P = Hinge -> (forall i, In i (rows P) -> 0 < C i) -> slacks_allowed P w b xi ->
  let losses i := hinge (margin P w b i) in
  (forall w b, slacks_allowed P w b (fun i => hinge (margin P w b i))) /\
  slack_objective P C w b losses = primal (softened P C) w b /\
  slack_objective P C w b losses <= slack_objective P C w b xi /\
  (slack_objective P C w b xi = slack_objective P C w b losses ->
   forall i, In i (rows P) -> xi i = losses i).
Proof.
  intros Hloss HC Hxi losses.
  assert (Hexcess : forall i, In i (rows P) -> 0 <= C i * xi i - C i * losses i).
  { intros i Hi. specialize (HC i Hi).
    assert (losses i <= xi i) by (apply hinge_is_least_slack; auto). nra. }
  pose proof (sum_nonneg _ _ Hexcess) as Htotal. rewrite sum_sub in Htotal.
  unfold slack_objective. split; [intros ? ? i _; apply hinge_bounds|]. repeat split.
  - unfold primal, total_penalty. simpl. now rewrite Hloss.
  - lra.
  - intros Hequal i Hi. specialize (HC i Hi).
    assert (C i * xi i - C i * losses i = 0); [|nra].
    apply (terms_vanish _ _ i Hexcess); [rewrite sum_sub; lra | assumption].
Qed.

Example best_slack_is_hinge_example : satisfiable (@best_slack_is_hinge).
Proof. exists Line, bool, (two_points Infinite), (fun _ => 1), 0, 0, (fun _ => 2). calculate. Qed.

(** Costs of at least the hard margin's multipliers reproduce its solution.

    Proof idea: the same α and b meet the soft problem's KKT conditions.

    @claim svm-soft-margin: Costs of at least a hard solution's α make that solution optimal for the
    soft margin. *)
Theorem large_costs_reproduce_hard {V I} (P : problem V I) C alpha b :
  well_posed P -> hard_margin P -> loss P = Hinge -> kkt P alpha b ->
  (forall i, In i (rows P) -> alpha i <= C i) ->
  optimal (softened P C) (weights P alpha) b.
Proof.
  intros HP Hhard Hloss ([Hbalance Hallowed] & Hb & Hrows) HC.
  apply (kkt_optimal (softened P C) alpha b).
  - intros i Hi. split; [now apply HP|]. simpl. destruct (Hallowed i Hi). specialize (HC i Hi). lra.
  - split; [split; [assumption|] | split; [assumption|]]; intros i Hi; simpl; rewrite Hloss.
    + split; [now apply Hallowed | auto].
    + specialize (Hrows i Hi). rewrite (Hhard i Hi) in Hrows. now destruct Hrows.
Qed.

Example large_costs_reproduce_hard_example : satisfiable (@large_costs_reproduce_hard).
Proof. exists Line, bool, (two_points Infinite), (fun _ => 2), (fun _ => 2), (-1). calculate. Qed.

(** Deleting the rows with α_i = 0 leaves the optimum where it was.

    Proof idea: they add nothing to w or to ∑αy, so the other rows' KKT conditions still hold.

    @claim svm-support-vectors: Deleting the rows with α = 0 keeps w and b optimal. *)
Theorem support_vectors_suffice {V I} (P : problem V I) alpha b :
  well_posed P -> kkt P alpha b ->
  let S := on_support P alpha in
  optimal S (weights S alpha) b /\ ‖weights S alpha ⊖ weights P alpha‖² = 0.
Proof.
  intros HP ([Hbalance Hallowed] & Hb & Hrows) S.
  assert (Hsubset : forall i, In i (rows S) -> In i (rows P)) by now intros i [Hi _]%filter_In.
  assert (Hsum : forall f, (forall i, alpha i = 0 -> f i = 0) -> sum (rows S) f = sum (rows P) f).
  { intros f Hf. simpl. rewrite sum_filter. apply sum_ext. intros i Hi. destruct (Hallowed i Hi).
    destruct (at_most_spec (alpha i) 0); simpl; [rewrite Hf|]; lra. }
  assert (Hinner : forall v, ⟨weights S alpha, v⟩ = ⟨weights P alpha, v⟩).
  { intros v. unfold weights. rewrite !inner_combination_l. apply Hsum. intros i ->. ring. }
  assert (Hsame : balance S alpha = balance P alpha) by (apply Hsum; intros i ->; ring).
  split; [|rewrite inner_add_l, inner_scale_l, Hinner; ring].
  apply kkt_optimal; [intros i Hi; apply HP; auto|].
  unfold kkt, dual_feasible, bias_matches, margin, score. rewrite Hsame.
  split; [split; [assumption|] | split; [assumption|]]; intros i Hi.
  - apply Hallowed; auto.
  - rewrite Hinner. apply Hrows; auto.
Qed.

Example support_vectors_suffice_example : satisfiable (@support_vectors_suffice).
Proof.
  exists Line, nat,
    (Build_problem Line nat [1; 2]%nat INR (fun _ => 1) (fun _ => Infinite) NoBias Hinge),
    (delta 1), 0.
  calculate.
Qed.
