(** * Double sampling

    How to rule out infinitely many bad hypotheses at once. A bad one that fits a sample would
    probably show its errors on a second, "ghost" sample. So look at both samples together: on 2m
    points only finitely many patterns of error occur, and each is unlikely to fall wholly into the
    second half. *)

From Coq Require Export Permutation.
From Svmref Require Export Binomial Sauer.

(** ** Definitions *)

(** A halving says of each point whether it is in the second half. *)
Definition falses (l : list bool) : nat := length (filter negb l).

Definition halvings (m : nat) : Sauer.family := fun second => falses second =? m.

Definition all_in_second (marked second : list bool) : bool :=
  forallb (fun b => b) (restrict marked second).

(** Toss a coin for each place, to decide whether the two samples trade their examples there. *)
Fixpoint traded {E} (first second : list E) : distribution (list E * list E) :=
  match first, second with
  | a :: first', b :: second' =>
      chained coin (fun trade => chained (traded first' second') (fun p =>
        certain ((if trade then b else a) :: fst p, (if trade then a else b) :: snd p)))
  | _, _ => certain ([], [])
  end.

(** On any 2m examples, at most N sets of marks account for all hypotheses. However the examples are
    halved, a hypothesis that fits the first half has a set that marks nothing there, and marks all
    its errors in the second. *)
Definition few_patterns {E H} (D : distribution E) (fits : list E -> H -> Prop)
    (wrong : H -> E -> Prop) (m : nat) (N : R) : Prop :=
  forall both, length both = (2 * m)%nat -> Forall (support D) both ->
    exists patterns, size patterns <= N /\
      forall first second h,
        Permutation both (first ++ second) -> length first = m -> fits first h ->
        exists marks, In marks patterns /\
          (forall e, In e first -> ~ marks e) /\ (forall e, In e second -> wrong h e -> marks e).

(** ** The ghost sample *)

(** If mε ≥ 2, a hypothesis of error above ε errs at least εm/2 times on m fresh examples, with
    probability at least 1/2.

    Proof idea: the binomial probabilities rise up to the mean, so each count below half the mean
    can be paired with a likelier one above.

    @claim double-sampling: Part (a), for every distribution. *)
Theorem ghost_sample {E} (D : distribution E) (wrong : E -> Prop) eps m :
  2 <= INR m * eps -> eps < chance D wrong ->
  1 / 2 <= chance (samples D m) (fun sample => eps * INR m / 2 <= hits wrong sample).
Proof.
  intros Hm Heps. set (p := chance D wrong) in *.
  assert (0 < INR m) by (destruct (pos_INR m) as [|Hzero]; [|rewrite <- Hzero in Hm]; lra).
  assert (Hmean : INR m * eps < INR m * p) by nra.
  destruct (ceiling (INR m * p / 2)) as [j Hj]; [lra|].
  assert (Hhalf : binomial_below m p (S j) <= 1 / 2).
  { apply below_half_the_mean; [apply chance_range | | lra]. destruct j; [simpl in Hj; lra | lia]. }
  unfold p in Hhalf. rewrite <- hits_are_binomial, S_INR in Hhalf.
  apply Rle_trans with (chance (samples D m) (fun sample => ~ hits wrong sample < INR j + 1)).
  - rewrite chance_not. lra.
  - apply chance_le. intros. lra.
Qed.

Example ghost_sample_example : satisfiable (@ghost_sample).
Proof.
  exists bool, coin, (fun _ => True), (1 / 2), 4%nat. unfold chance, one_if. simpl.
  by_truth; tauto || lra.
Qed.

(** ** Halving at random *)

Lemma no_members N F : (forall l, F l = false) -> members N F = 0%nat.
Proof.
  revert F. induction N as [|N IH]; intros F H; simpl; [now rewrite H|].
  now rewrite !IH by (intros l; apply H).
Qed.

(** The first half is chosen among the unmarked points. *)
Lemma halvings_count marked : forall m,
  members (length marked) (fun second => halvings m second && all_in_second marked second)
  = choose (falses marked) m.
Proof.
  induction marked as [|[|] marked IH]; intros m; [now destruct m | |]; cbn [length members].
  - rewrite (no_members _ (starting false _)) by (intros l; apply andb_false_r).
    rewrite Nat.add_0_r. apply IH.
  - destruct m as [|m].
    + rewrite (no_members _ (starting false _)), Nat.add_0_r by reflexivity.
      etransitivity; [apply (IH 0%nat) | now rewrite !choose_0].
    + rewrite Nat.add_comm. exact (f_equal2 Nat.add (IH m) (IH (S m))).
Qed.

Lemma all_halvings N m : members N (halvings m) = choose N m.
Proof.
  revert m. induction N as [|N IH]; intros [|m]; try reflexivity; cbn [members].
  - rewrite (no_members _ (starting false _)), Nat.add_0_r by reflexivity.
    etransitivity; [apply (IH 0%nat) | now rewrite !choose_0].
  - rewrite Nat.add_comm. exact (f_equal2 Nat.add (IH m) (IH (S m))).
Qed.

Lemma choose_by_factorials b : forall a,
  INR (choose (a + b) a) = INR (fact (a + b)) / (INR (fact a) * INR (fact b)).
Proof.
  intros a. revert b. induction a as [|a IH]; intros b.
  - rewrite choose_0. simpl. field. apply INR_fact_neq_0.
  - pose proof (pos_INR a). pose proof (pos_INR b). apply (Rmult_eq_reg_r (INR a + 1)); [|lra].
    rewrite choose_next, Nat.add_succ_comm, IH, !fact_simpl, !mult_INR, plus_INR, !S_INR.
    field. repeat split; (apply INR_fact_neq_0 || lra).
Qed.

Lemma choose_positive n k : (k <= n)%nat -> 0 < INR (choose n k).
Proof.
  intros H. replace n with (k + (n - k))%nat by lia. rewrite choose_by_factorials.
  auto using Rdiv_lt_0_compat, Rmult_lt_0_compat, INR_fact_lt_0.
Qed.

Lemma choose_doubled m : forall k, (choose m k * 2 ^ k <= choose (2 * m) k)%nat.
Proof.
  induction m as [|m IH]; intros [|k]; rewrite ?choose_0; try (simpl; lia).
  replace (2 * S m)%nat with (S (S (2 * m))) by lia. generalize (IH k) (IH (S k)).
  generalize (2 * m)%nat. intros n. destruct k; cbn [choose Nat.pow]; rewrite ?choose_0; lia.
Qed.

(** Of all the halvings of 2m points, the share that puts k marked ones into the second half is
    C(m, k) / C(2m, k), which is at most 2^(-k).

    Proof idea: count them, as choices of the first half among the unmarked points.

    @claim double-sampling: Part (b), by counting the halvings. *)
Theorem random_halving m k marked :
  length marked = (2 * m)%nat -> (falses marked + k = 2 * m)%nat ->
  INR (members (2 * m) (fun second => halvings m second && all_in_second marked second))
  / INR (members (2 * m) (halvings m))
  = INR (choose m k) / INR (choose (2 * m) k) /\
  INR (choose m k) / INR (choose (2 * m) k) <= / 2 ^ k.
Proof.
  intros Hlength Hk. rewrite all_halvings. rewrite <- Hlength at 1. rewrite halvings_count. split.
  - destruct (le_lt_dec k m); [|rewrite (choose_too_many m k), choose_too_many by lia; simpl; lra].
    assert (H : forall n a, (a <= n)%nat ->
              INR (choose n a) = INR (fact n) / (INR (fact a) * INR (fact (n - a)))).
    { intros n a Ha. generalize (choose_by_factorials (n - a) a).
      now replace (a + (n - a))%nat with n by lia. }
    rewrite !H by lia. replace (2 * m - m)%nat with m by lia.
    replace (2 * m - k)%nat with (falses marked) by lia.
    replace (falses marked - m)%nat with (m - k)%nat by lia.
    field. repeat split; apply INR_fact_neq_0.
  - apply quotient_le; [apply choose_positive; lia|]. rewrite Rmult_comm.
    apply le_quotient; [apply pow_lt; lra|]. change 2 with (INR 2).
    rewrite <- pow_INR, <- mult_INR. apply le_INR, choose_doubled.
Qed.

Example random_halving_example : satisfiable (@random_halving).
Proof. now exists 2%nat, 1%nat, [true; false; false; false]. Qed.

(** ** Trading examples

    The proof below halves in a way that is easier to follow one place at a time, and has the same
    bound 2^(-k). *)

Section Trading.
  Context {E : Type}.

  Lemma traded_first a b first second (A : list E * list E -> Prop) :
    chance (traded (a :: first) (b :: second)) A
    = 1 / 2 * chance (traded first second) (fun p => A (b :: fst p, a :: snd p))
      + 1 / 2 * chance (traded first second) (fun p => A (a :: fst p, b :: snd p)).
  Proof. unfold chance. simpl. ring. Qed.

  Lemma traded_support (first : list E) : forall second p,
    length first = length second -> support (traded first second) p ->
    Permutation (first ++ second) (fst p ++ snd p) /\ length (fst p) = length first.
  Proof.
    induction first as [|a first IH]; intros [|b second] p Hlength; try discriminate; simpl.
    { now intros ->. }
    intros (trade & _ & q & [Hsame <-]%IH & ->); [|auto]. split; [|reflexivity].
    simpl. rewrite <- !Permutation_middle, Hsame. destruct trade; [apply perm_swap | reflexivity].
  Qed.

  (** Each marked example has an even chance to land in the first half. *)
  Lemma marks_rarely_all_second (marks : E -> Prop) first : forall second t,
    chance (traded first second) (fun p => hits marks (fst p) <= 0 /\ t <= hits marks (snd p))
    <= exp (- t * ln 2).
  Proof.
    assert (Hempty : forall t,
      one_if (hits marks [] <= 0 /\ t <= hits marks []) <= exp (- t * ln 2)).
    { intros t. generalize (exp_ineq1_le (- t * ln 2)) (exp_pos (- t * ln 2)) ln_lt_2.
      unfold one_if, hits. simpl. by_truth; nra. }
    induction first as [|a first IH]; intros [|b second] t; try apply Hempty.
    assert (H : forall u v,
      chance (traded first second)
        (fun p => hits marks (u :: fst p) <= 0 /\ t <= hits marks (v :: snd p))
      <= (1 - one_if (marks u)) * (1 + one_if (marks v)) * exp (- t * ln 2)).
    { intros u v. destruct (truth_spec (marks u)) as [Hu | Hu].
      - apply chance_never; [unfold one_if; by_truth; tauto || lra|]. intros p _.
        rewrite hits_cons. pose proof (hits_nonneg marks (fst p)). unfold one_if.
        by_truth; tauto || lra.
      - eapply Rle_trans;
          [eapply Rle_trans; [apply chance_le | apply (IH second (t - one_if (marks v)))]|].
        + intros p _. rewrite !hits_cons. unfold one_if. by_truth; lra.
        + replace (- _ * ln 2) with (one_if (marks v) * ln 2 + - t * ln 2) by ring.
          rewrite exp_plus. unfold one_if.
          by_truth; rewrite ?Rmult_1_l, ?Rmult_0_l, ?exp_0, ?exp_ln; tauto || lra. }
    rewrite traded_first. cbn [fst snd]. generalize (H a b) (H b a) (exp_pos (- t * ln 2)).
    unfold one_if. by_truth; lra.
  Qed.

  Context (D : distribution E) (HD : finite D).

  Definition two_samples (m : nat) := independent (samples D m) (samples D m).

  Lemma two_first_draws m f :
    is_bounded f ->
    mean (two_samples (S m)) f
    = mean D (fun a => mean D (fun b =>
        mean (two_samples m) (fun p => f (a :: fst p, b :: snd p)))).
  Proof.
    intros Hf. simpl. apply mean_ext. intros a. symmetry. apply draws_commute; [assumption|].
    intros b. bounds.
  Qed.

  (** The examples are independent and alike, so trading them changes no probability. *)
  Lemma trading_changes_nothing m : forall A,
    chance (two_samples m) A = mean (two_samples m) (fun p => chance (traded (fst p) (snd p)) A).
  Proof.
    induction m as [|m IH]; intros A; [reflexivity|].
    set (G a b := chance (two_samples m) (fun p => A (a :: fst p, b :: snd p))).
    transitivity (mean D (fun a => mean D (G a))); [apply two_first_draws; bounds|].
    transitivity
      (mean D (fun a => 1 / 2 * mean D (fun b => G b a) + 1 / 2 * mean D (fun b => G a b))).
    - unfold G. linearity.
      rewrite (draws_commute D D (fun a b => chance _ (fun p => A (b :: _, a :: _))));
        [lra | assumption | intros; bounds].
    - rewrite two_first_draws by bounds. apply mean_ext. intros a.
      rewrite <- !mean_scale, <- mean_add by (unfold G; bounds). apply mean_ext. intros b.
      unfold G. rewrite !IH, <- !mean_scale, <- mean_add by bounds. apply mean_ext. intros p.
      symmetry. apply traded_first.
  Qed.
End Trading.

(** ** The argument *)

(** If N patterns account for all hypotheses on 2m examples, then with probability at least 1 - δ
    every hypothesis that fits m examples has error at most (2/m) lg(2N/δ).

    Proof idea: call that bound ε. A worse hypothesis that fits shows εm/2 errors on a ghost sample
    at least half the time. But each pattern does that with probability at most
    2^(-εm/2) = δ/(2N). *)
Theorem double_sample_bound {E H} (D : distribution E) fits (wrong : H -> E -> Prop) m N delta :
  finite D -> (1 <= m)%nat -> 1 <= N -> 0 < delta <= 1 -> few_patterns D fits wrong m N ->
  chance (samples D m)
    (fun sample => exists h, fits sample h /\ 2 / INR m * lg (2 * N / delta) < chance D (wrong h))
  <= delta.
Proof.
  intros HD Hm%le_INR HN Hdelta Hfew. simpl in Hm. pose proof ln_lt_2.
  set (t := lg (2 * N / delta)). set (eps := 2 / INR m * t). set (fails := fun _ : list E => _).
  assert (Hcases : 2 <= 2 * N / delta) by (apply le_quotient; lra).
  assert (Ht : 1 <= t) by (apply le_quotient; [|rewrite Rmult_1_l; apply ln_le]; lra).
  assert (Heps : eps * INR m / 2 = t) by (unfold eps; field; lra).
  set (exposed p := exists h, fits (fst p) h /\ t <= hits (wrong h) (snd p)).
  assert (Hghost : 0 + 1 / 2 * chance (samples D m) fails <= chance (two_samples D m) exposed).
  { apply (mean_at_least (samples D m)); [bounds|]. intros first _. unfold one_if at 1.
    destruct (truth_spec (fails first)) as [(h & Hfits & Hbad) | _]; cbn [indicator].
    - apply Rle_trans with (1 / 2); [lra|].
      apply (Rle_trans _ _ _ (ghost_sample D (wrong h) eps m ltac:(lra) Hbad)).
      apply (chance_le (samples D m)). intros second _. rewrite Heps. now exists h.
    - apply Rle_trans with 0; [lra | apply (chance_range (samples D m))]. }
  enough (chance (two_samples D m) exposed <= delta / 2) by lra.
  rewrite trading_changes_nothing by assumption. apply mean_below; [bounds|].
  intros ?
    (first & [Hlength Hfirst]%samples_support & second & [Hlength' Hsecond]%samples_support & ->).
  destruct (Hfew (first ++ second)) as (patterns & Hsize & Hpatterns);
    [rewrite app_length; lia | now apply Forall_app |].
  apply Rle_trans with (size patterns * exp (- t * ln 2)).
  - eapply Rle_trans; [apply chance_le | apply chance_some; intros marks _;
                                          apply (marks_rarely_all_second marks)].
    intros p [Hsame Hhalf]%traded_support (h & Hfits & Hmany); [|simpl; congruence].
    destruct (Hpatterns _ _ h Hsame) as (marks & Hin & Hnone & Hall);
      [simpl in *; congruence | easy |].
    exists marks. repeat split; [assumption | | apply (Rle_trans _ _ _ Hmany), hits_le, Hall].
    right. apply sum_zero. intros e He%Hnone. unfold one_if. now by_truth.
  - replace (- t * ln 2) with (- ln (2 * N / delta)) by (unfold t, lg; field; lra).
    rewrite exp_Ropp, exp_ln by lra. apply quotient_le; [lra|]. field_simplify; lra.
Qed.

Example double_sample_bound_example : satisfiable (@double_sample_bound).
Proof.
  exists bool, unit, coin, (fun sample _ => ~ In true sample), (fun _ e => e = true), 9%nat, 1,
    (1 / 2).
  repeat split; try (apply coin_is_finite || lia || lra).
  intros both _ _. exists [fun e => e = true]. split; [unfold size; simpl; lra|].
  intros first second _ _ _ H. eexists. split; [now left|]. split; [congruence | trivial].
Qed.

(** ** The size of such a bound *)

(** It says nothing once there are 2^m cases. *)
Lemma too_many_cases m cases : (1 <= m)%nat -> 2 ^ m <= cases -> 2 <= 2 / INR m * lg cases.
Proof.
  intros Hm%le_INR Hcases%ln_le; [|apply pow_lt; lra]. simpl in Hm. rewrite ln_pow in Hcases by lra.
  pose proof ln_lt_2. apply le_quotient in Hcases; [|lra]. fold (lg cases) in Hcases.
  replace (2 / INR m * _) with (2 * lg cases / INR m) by (field; lra). apply le_quotient; lra.
Qed.

(** It is at most ε once m is large enough that δ and N each take up half of it. *)
Lemma enough_examples m N eps delta :
  (1 <= m)%nat -> 0 < eps -> 0 < delta -> 1 <= N ->
  4 / eps * lg (2 / delta) <= INR m -> ln N <= eps * INR m * ln 2 / 4 ->
  2 / INR m * lg (2 * N / delta) <= eps.
Proof.
  intros Hm%le_INR Heps Hdelta HN Hconfidence Hcapacity. simpl in Hm. pose proof ln_lt_2.
  assert (Hhalf : 4 * ln (2 / delta) <= INR m * (eps * ln 2)).
  { apply quotient_le; [nra|]. eapply Rle_trans; [apply Req_le | exact Hconfidence].
    unfold lg. field. lra. }
  replace (2 / INR m * _) with (2 * ln (2 * N / delta) / (INR m * ln 2)) by (unfold lg; field; lra).
  apply quotient_le; [nra|]. rewrite ln_div in * by lra. rewrite ln_mult; lra.
Qed.
