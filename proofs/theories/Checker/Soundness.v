(** * What the checker's "accepted" means

    The theorems name the very constants that are extracted and run: [check_optimum],
    [check_enclosure] and [check_overlap]. They hold for every feature map of the certificate's
    kernel, and say that one exists. *)

From Svmref Require Export Program Overlap.

(** ** Definitions: the real problem that a certificate states *)

Definition real_cost (C : option Q) : cost_value :=
  match C with Some c => Finite ⟦c⟧ | None => Infinite end.

Definition kernel_of (c : certificate) : input -> input -> R :=
  meaning (cert_columns c) (cert_kernel c).

Definition problem_of (c : certificate) {V : Space} (phi : input -> V) : problem V row :=
  {| rows := cert_rows c;
     point r := phi (row_input r);
     label r := ⟦qsign (row_positive r)⟧;
     cost r := real_cost (row_cost r);
     bias := cert_bias c;
     loss := cert_loss c |}.

Definition multipliers (r : row) : R := ⟦row_multiplier r⟧.

(** ** No fault means that every test passed *)

Lemma both_pass (first rest : option fault) : first ;; rest = None -> first = None /\ rest = None.
Proof. now destruct first. Qed.

Lemma require_passes ok f : require ok f = None -> ok = true.
Proof. now destruct ok. Qed.

Lemma each_passes {A} (ok : A -> bool) f i l :
  require_each ok f i l = None -> forall a, In a l -> ok a = true.
Proof.
  revert i. induction l as [|first l IH]; simpl; [easy|]. intros i H a [-> | Ha].
  - now destruct (ok a).
  - destruct (ok first); [eauto | easy].
Qed.

(** ** One row *)

Lemma real_hinge m : ⟦qhinge m⟧ = hinge ⟦m⟧.
Proof. unfold qhinge. now to_reals. Qed.

Lemma real_penalty loss C m : ⟦qpenalty loss C m⟧ = penalty loss (real_cost C) ⟦m⟧.
Proof. destruct C, loss; simpl; to_reals; now rewrite ?real_hinge. Qed.

Lemma real_reward loss C a : ⟦qreward loss C a⟧ = reward loss (real_cost C) ⟦a⟧.
Proof. destruct C, loss; simpl; now to_reals. Qed.

Lemma margin_ok_sound C m : margin_ok C m = true -> margin_allowed (real_cost C) ⟦m⟧.
Proof. destruct C; simpl; now to_reals. Qed.

Lemma multiplier_ok_sound loss C a :
  multiplier_ok loss C a = true -> multiplier_allowed loss (real_cost C) ⟦a⟧.
Proof. unfold multiplier_ok, multiplier_allowed. destruct C, loss; simpl; to_reals; lra. Qed.

Lemma complementary_ok_sound loss C a m :
  complementary_ok loss C a m = true -> complementary loss (real_cost C) ⟦a⟧ ⟦m⟧.
Proof. destruct C, loss; simpl; to_reals; rewrite ?real_hinge; lra. Qed.

(** ** The computed quantities are the real ones *)

Section Quantities.
  Context (c : certificate) (hint : factorisation) (Hproblem : check_problem c hint = None).

  Lemma checked_kernel : is_kernel (kernel_of c).
  Proof. apply both_pass in Hproblem as [_ H%require_passes]. exact (legal_is_kernel _ _ _ H). Qed.

  Lemma checked_row r :
    In r (cert_rows c) ->
    well_formed (cert_columns c) (row_input r) = true /\ cost_ok (row_cost r) = true.
  Proof.
    apply both_pass in Hproblem as [H _]. intros Hr.
    apply andb_true_iff, (each_passes _ _ _ _ H r Hr).
  Qed.

  Context {V : Space} (phi : input -> V).
  Let P := problem_of c phi.
  Let w := weights P multipliers.

  Lemma checked_well_posed : well_posed P.
  Proof.
    intros r Hr. split; [apply sign_is_label|]. generalize (proj2 (checked_row r Hr)). simpl.
    destruct (row_cost r); simpl; now to_reals.
  Qed.

  Lemma real_balance : ⟦qbalance c⟧ = balance P multipliers.
  Proof. unfold qbalance, balance. to_reals. termwise. apply Q2R_mult. Qed.

  Lemma real_bias_penalty b : ⟦qbias_penalty c b⟧ = bias_penalty P ⟦b⟧.
  Proof. unfold qbias_penalty, bias_penalty. simpl. destruct (cert_bias c); now to_reals. Qed.

  Lemma checked_multipliers b :
    check_multipliers c b = None -> dual_feasible P multipliers /\ bias_matches P multipliers ⟦b⟧.
  Proof.
    intros [Hrange Hbias]%both_pass.
    assert (Hallowed := fun r Hr => multiplier_ok_sound _ _ _ (each_passes _ _ _ _ Hrange r Hr)).
    unfold dual_feasible, bias_matches. rewrite <- real_balance. simpl.
    destruct (cert_bias c); apply require_passes in Hbias; revert Hbias; to_reals; now split.
  Qed.

  Context (Hphi : is_feature_map (kernel_of c) phi).

  Lemma real_expansion r : In r (cert_rows c) -> ⟦expansion c (row_input r)⟧ = ⟨w, point P r⟩.
  Proof.
    intros Hr. unfold expansion, w, weights. rewrite real_sum, inner_combination_l.
    apply sum_ext. intros r' Hr'. unfold multipliers, signed. simpl. destruct (qeq _ _) eqn:Hzero.
    - apply qeq_true in Hzero. rewrite Hzero. to_reals. ring.
    - to_reals. rewrite <- Hphi, (evaluate_correct (cert_columns c)); now try apply checked_row.
  Qed.

  Lemma real_margin b r :
    In r (cert_rows c) -> ⟦qmargin b (r, expansion c (row_input r))⟧ = margin P w ⟦b⟧ r.
  Proof. intros Hr. simpl. to_reals. now rewrite real_expansion. Qed.

  Lemma real_length : ⟦qlength (scored_rows c)⟧ = ‖w‖².
  Proof.
    unfold qlength, scored_rows. rewrite real_sum, sum_map. unfold w at 2, weights.
    rewrite inner_combination_r. termwise. unfold signed. to_reals. now rewrite real_expansion.
  Qed.

  Lemma is_scored r : In r (cert_rows c) -> In (r, expansion c (row_input r)) (scored_rows c).
  Proof. apply (in_map (fun r => (r, expansion c (row_input r)))). Qed.

  Lemma real_stretched_margin b s r :
    In r (cert_rows c) ->
    ⟦s * qmargin b (r, expansion c (row_input r))⟧ = margin P (⟦s⟧ ⊙ w) (⟦s⟧ * ⟦b⟧) r.
  Proof. intros Hr. rewrite Q2R_mult, real_margin by assumption. unfold margin. expand. ring. Qed.

  Lemma real_primal b s : ⟦qprimal c (scored_rows c) b s⟧ = primal P (⟦s⟧ ⊙ w) (⟦s⟧ * ⟦b⟧).
  Proof.
    unfold qprimal, primal. rewrite !real_add, real_half, real_bias_penalty, !Q2R_mult, real_length.
    f_equal; [expand; lra|]. unfold scored_rows, total_penalty. rewrite real_sum, sum_map. termwise.
    now rewrite real_penalty, real_stretched_margin.
  Qed.

  Lemma real_unstretched_primal b : ⟦qprimal c (scored_rows c) b 1⟧ = primal P w ⟦b⟧.
  Proof.
    rewrite real_primal, real_integer, Rmult_1_l. unfold primal, total_penalty, margin.
    f_equal; [expand; lra|]. termwise. f_equal. expand. ring.
  Qed.

  Lemma real_dual : ⟦qdual c (scored_rows c)⟧ = dual P multipliers.
  Proof.
    unfold qdual, dual. rewrite !real_sub, real_half, real_length, real_bias_penalty, real_balance.
    do 2 f_equal. rewrite real_sum. termwise. apply real_reward.
  Qed.

  (** ** What each check establishes *)

  Lemma checked_optimum b lo hi :
    check_optimum c hint b lo hi = None ->
    kkt P multipliers ⟦b⟧ /\ primal P w ⟦b⟧ = ⟦lo⟧ /\ ⟦lo⟧ = ⟦hi⟧.
  Proof.
    intros [_ [[Hdual Hb]%checked_multipliers H]%both_pass]%both_pass.
    apply both_pass in H as [Hkkt Hvalue%require_passes].
    rewrite andb_true_iff, !qeq_true, real_unstretched_primal in Hvalue. split; [|lra].
    do 2 (split; [assumption|]). intros r Hr. fold w. rewrite <- real_margin by assumption.
    apply complementary_ok_sound, (each_passes _ _ _ _ Hkkt _ (is_scored r Hr)).
  Qed.

  Lemma checked_enclosure stretches b lo hi :
    check_enclosure c hint stretches b lo hi = None ->
    (forall w' b', feasible P w' b' -> ⟦lo⟧ <= primal P w' b') /\
    (exists w' b', feasible P w' b' /\ primal P w' b' <= ⟦hi⟧).
  Proof.
    intros [_ [[Hdual Hb]%checked_multipliers H]%both_pass]%both_pass.
    apply both_pass in H as [Hlo%require_passes Hhi%require_passes]. split.
    - intros w' b' Hw'. rewrite orb_true_iff, !qle_true, real_dual, real_integer in Hlo.
      pose proof (weak_duality P _ w' b' checked_well_posed Hw' Hdual).
      pose proof (primal_nonneg P checked_well_posed w' b'). lra.
    - apply existsb_exists in Hhi as (s & _ & [Hmargins Hvalue%qle_true]%andb_true_iff).
      rewrite forallb_forall in Hmargins. rewrite real_primal in Hvalue.
      exists (⟦s⟧ ⊙ w), (⟦s⟧ * ⟦b⟧). repeat split; [| |assumption].
      + intros E. unfold bias_matches in Hb. rewrite E in Hb. rewrite Hb. ring.
      + intros r Hr. rewrite <- real_stretched_margin by assumption.
        apply margin_ok_sound, (Hmargins _ (is_scored r Hr)).
  Qed.

  Lemma checked_overlap : check_overlap c hint = None -> overlap P multipliers.
  Proof.
    intros [_ [Hrange H]%both_pass]%both_pass.
    apply both_pass in H as [Htotal%require_passes H].
    apply both_pass in H as [Hbalance%require_passes Hcancel%require_passes].
    split; [|split; [|split]].
    - intros r Hr. generalize (each_passes _ _ _ _ Hrange r Hr). unfold weight_ok, multipliers.
      simpl. destruct (row_cost r); to_reals; split; (easy || lra).
    - revert Htotal. now to_reals.
    - rewrite <- real_balance. revert Hbalance. simpl. destruct (cert_bias c); now to_reals.
    - fold w. rewrite <- real_length. revert Hcancel. now to_reals.
  Qed.
End Quantities.

(** ** Theorems *)

(** Accepted implies optimal. The certificate's kernel has a feature map; and for each one, w(α)
    and b are optimal among all vectors w of the feature space and all real b, with the value
    lo = hi. The hint plays no part in the conclusion.

    Proof idea: the tests are the KKT conditions, and [kkt_optimal] applies.

    @claim svm-support-vectors: A certificate that the executable checker accepts is optimal over
    all real w and b, for every kernel that has rational values.
    @claim kernel-trick: The checker evaluates only the kernel, and its verdict holds for every
    feature map. *)
Theorem accepted_is_optimal c hint b lo hi :
  check_optimum c hint b lo hi = None ->
  is_kernel (kernel_of c) /\
  forall (V : Space) (phi : input -> V), is_feature_map (kernel_of c) phi ->
    let P := problem_of c phi in
    let w := weights P multipliers in
    optimal P w ⟦b⟧ /\ primal P w ⟦b⟧ = ⟦lo⟧ /\ ⟦lo⟧ = ⟦hi⟧.
Proof.
  intros Haccepted. pose proof (proj1 (both_pass _ _ Haccepted)) as Hproblem.
  split; [exact (checked_kernel c hint Hproblem)|]. intros V phi Hphi.
  destruct (checked_optimum c hint Hproblem phi Hphi b lo hi Haccepted) as [Hkkt Hvalue].
  split; [|assumption]. apply kkt_optimal; [exact (checked_well_posed c hint Hproblem phi) | easy].
Qed.

(** A hard-margin certificate for points on the line, given as (x, y = +1?, multiplier). *)
Definition on_the_line (points : list (Q * bool * Q)) : certificate :=
  {| cert_rows :=
       map (fun '(x, y, a) => Build_row (Build_input [(O, x)] [] O) y None a) points;
     cert_columns := 1; cert_kernel := Linear; cert_bias := Free; cert_loss := Hinge |}.

Example accepted_is_optimal_example : satisfiable (@accepted_is_optimal).
Proof. now exists (on_the_line [(0, false, 2); (1, true, 2)]%Q), no_hint, (-1)%Q, 2%Q, 2%Q. Qed.

(** The linear kernel, with nothing abstract left: the rivals are all w in ℝⁿ and all real b.

    Proof idea: a row's own coordinates are a feature map.

    @claim svm-support-vectors: For the linear kernel, an accepted certificate is optimal over all
    w in ℝⁿ and all real b. *)
Theorem accepted_linear_is_optimal c hint b lo hi :
  cert_kernel c = Linear -> check_optimum c hint b lo hi = None ->
  let P := problem_of c (as_vector (cert_columns c)) in
  feasible P (weights P multipliers) ⟦b⟧ /\ primal P (weights P multipliers) ⟦b⟧ = ⟦lo⟧ /\
  forall (w' : nat -> R) (b' : R), feasible P w' b' -> ⟦lo⟧ <= primal P w' b'.
Proof.
  intros Hlinear [_ H]%accepted_is_optimal.
  destruct (H _ (as_vector (cert_columns c))) as ([Hfeasible Hbest] & <- & _); [|now split].
  unfold kernel_of. now rewrite Hlinear.
Qed.

Example accepted_linear_is_optimal_example : satisfiable (@accepted_linear_is_optimal).
Proof. now exists (on_the_line [(0, false, 2); (1, true, 2)]%Q), no_hint, (-1)%Q, 2%Q, 2%Q. Qed.

(** An accepted enclosure holds the optimum: no feasible (w, b) is below lo, and one is at most hi.

    Proof idea: weak duality for lo; the stretched point itself for hi.

    @claim svm-dual: An enclosure that the executable checker accepts contains the optimal
    value. *)
Theorem accepted_encloses_optimum c hint stretches b lo hi :
  check_enclosure c hint stretches b lo hi = None ->
  is_kernel (kernel_of c) /\
  forall (V : Space) (phi : input -> V), is_feature_map (kernel_of c) phi ->
    let P := problem_of c phi in
    (forall w' b', feasible P w' b' -> ⟦lo⟧ <= primal P w' b') /\
    (exists w' b', feasible P w' b' /\ primal P w' b' <= ⟦hi⟧).
Proof.
  intros Haccepted. pose proof (proj1 (both_pass _ _ Haccepted)) as Hproblem.
  split; [exact (checked_kernel c hint Hproblem)|]. intros V phi Hphi.
  exact (checked_enclosure c hint Hproblem phi Hphi stretches b lo hi Haccepted).
Qed.

(** α = (1, 1) is not optimal, but shows that the optimum lies in [3/2, 2]. *)
Example accepted_encloses_optimum_example : satisfiable (@accepted_encloses_optimum).
Proof.
  now exists (on_the_line [(0, false, 1); (1, true, 1)]%Q), no_hint, (fun _ => [2%Q]),
    (-1 # 2), (3 # 2), 2%Q.
Qed.

(** Accepted implies not separable: in no feature space of the kernel is any (w, b) feasible.

    Proof idea: the tests are the definition of [overlap], and [overlap_sound] applies.

    @claim lp-separability: A certificate of inseparability that the executable checker accepts
    rules out every real w and b. *)
Theorem accepted_is_inseparable c hint :
  check_overlap c hint = None ->
  is_kernel (kernel_of c) /\
  forall (V : Space) (phi : input -> V), is_feature_map (kernel_of c) phi ->
    forall w b, ~ feasible (problem_of c phi) w b.
Proof.
  intros Haccepted. pose proof (proj1 (both_pass _ _ Haccepted)) as Hproblem.
  split; [exact (checked_kernel c hint Hproblem)|]. intros V phi Hphi w b.
  exact (overlap_sound _ _ w b (checked_overlap c hint Hproblem phi Hphi Haccepted)).
Qed.

Example accepted_is_inseparable_example : satisfiable (@accepted_is_inseparable).
Proof.
  now exists (on_the_line [(0, true, 1 # 4); (1, false, 1 # 2); (2, true, 1 # 4)]%Q), no_hint.
Qed.
