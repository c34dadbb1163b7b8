(** * The margin bound for weighted votes

    After Schapire, Freund, Bartlett and Lee. There are infinitely many weighted averages of a
    finite set of voters, but each behaves like a committee of N voters drawn from it, and there are
    only |H|^N committees. The theorems hold for every distribution. *)

From Svmref Require Export Chernoff.

Section Voting.
  (** [right h e]: the voter h gives the example e its label. *)
  Context {H E : Type} (voters : list H) (right : H -> E -> Prop).

  (** ** Definitions *)

  Definition is_weighting (weight : H -> R) : Prop :=
    (forall h, In h voters -> 0 <= weight h) /\ sum voters weight = 1.

  (** y f(x) = ∑ weight(h) y h(x), where y h(x) is +1 if h is right and -1 if not. *)
  Definition vote_margin (weight : H -> R) (e : E) : R :=
    ∑ h ∈ voters, weight h * (2 * one_if (right h e) - 1).

  Definition sampling_slack (m N : nat) (delta : R) : R :=
    sqrt (ln (INR N * (INR N + 1) ^ 2 * size voters ^ N / delta) / (2 * INR m)).

  (** What the bound adds to the share of the sample with a margin of at most θ. *)
  Definition voting_excess (m N : nat) (theta delta : R) : R :=
    2 * exp (- INR N * (theta * theta) / 8) + sampling_slack m N delta.

  Definition supporters (committee : list H) (e : E) : R := hits (fun h => right h e) committee.

  Fixpoint committees (N : nat) : list (list H) :=
    match N with
    | O => [[]]
    | S fewer => map (fun p => fst p :: snd p) (list_prod voters (committees fewer))
    end.

  (** ** All committees at once *)

  Lemma committees_size N : size (committees N) = size voters ^ N.
  Proof.
    unfold size. induction N as [|N IH]; [reflexivity|]. cbn [committees pow].
    now rewrite map_length, prod_length, mult_INR, IH.
  Qed.

  Lemma in_committees c : Forall (fun h => In h voters) c -> In c (committees (length c)).
  Proof.
    induction 1 as [|h c]; [now left|]. apply in_map_iff. exists (h, c). auto using in_prod.
  Qed.

  (** Only the whole part of a threshold matters. *)
  Lemma whole_threshold N t :
    0 <= t -> exists j, (j <= N)%nat /\
      forall c e, length c = N -> supporters c e <= t <-> supporters c e <= INR j.
  Proof.
    intros Ht.
    assert (Hwhole : forall c e, exists i, (i <= length c)%nat /\ supporters c e = INR i).
    { intros c e. unfold supporters. induction c as [|h c (i & Hi & IH)]; [now exists 0%nat|].
      rewrite hits_cons, IH. unfold one_if. by_truth; [exists (S i); rewrite S_INR | exists i];
        simpl; split; lia || lra. }
    assert (Hfloor : exists j, (j <= N)%nat /\ INR j <= t /\ (j = N \/ t < INR (S j))).
    { clear Hwhole. induction N as [|N (j & Hj & Hlow & Hhigh)]; [exists 0%nat; auto|].
      destruct (Rle_lt_dec (INR (S j)) t); [exists (S j) | exists j; auto].
      destruct Hhigh; [auto with arith | lra]. }
    destruct Hfloor as (j & Hj & Hlow & Hhigh). exists j. split; [assumption|]. intros c e Hc.
    destruct (Hwhole c e) as (i & Hi & ->). split; [intros Hit | lra]. apply le_INR.
    destruct Hhigh; [lia|]. apply Nat.lt_succ_r, INR_lt. lra.
  Qed.

  Context (D : distribution E) (m : nat) (delta : R).
  Context (Hm : 1 <= INR m) (Hdelta : 0 < delta <= 1) (Hvoters : 1 <= size voters).

  (** The sample understates how often some committee has few supporters. *)
  Definition misleading (N : nat) (sample : list E) : Prop :=
    exists cj, In cj (list_prod (committees N) (seq 0 (S N))) /\
      let few e := supporters (fst cj) e <= INR (snd cj) in
      hits few sample <= INR m * (chance D few - sampling_slack m N delta).

  Lemma many_cases N : 1 <= INR N -> INR N <= INR N * (INR N + 1) ^ 2 * size voters ^ N / delta.
  Proof.
    intros HN. apply le_quotient; [lra|]. pose proof (pow_R1_Rle _ N Hvoters).
    assert (INR N <= INR N * (INR N + 1) ^ 2) by nra. nra.
  Qed.

  Lemma rarely_misleading :
    chance (samples D m) (fun sample => exists N, (1 <= N)%nat /\ misleading N sample) <= delta.
  Proof.
    destruct (exceeded (exp (2 * INR m))) as [last Hlast].
    apply (chance_some_level _ _ _ last); [lra | |].
    - intros N HN%le_INR. simpl in HN. pose proof (many_cases N HN) as Hcases.
      eapply Rle_trans; [apply chance_some; intros cj _; apply hoeffding, sqrt_pos|].
      unfold sampling_slack. set (cases := _ / delta) in *.
      rewrite sqrt_sqrt by (apply le_quotient; [|rewrite Rmult_0_l; apply ln_nonneg]; lra).
      replace (-2 * _ * _) with (- ln cases) by (field; lra). rewrite exp_Ropp, exp_ln by lra.
      unfold size. rewrite prod_length, seq_length, mult_INR, S_INR. fold (size (committees N)).
      rewrite committees_size. pose proof (pow_R1_Rle _ N Hvoters).
      apply Req_le. unfold cases. field. lra.
    - intros N sample (cj & _ & Hlow). apply Nat.nlt_ge. intros HN%lt_INR.
      pose proof (exp_ineq1_le (2 * INR m)). pose proof (many_cases N ltac:(lra)).
      assert (1 < sampling_slack m N delta).
      { rewrite <- sqrt_1. apply sqrt_lt_1_alt. split; [lra|]. apply Rnot_le_lt.
        rewrite quotient_le, Rmult_1_l by lra. apply Rlt_not_le.
        rewrite <- (ln_exp (2 * INR m)). apply ln_increasing; lra. }
      cbv zeta in Hlow. set (few := fun _ : E => _) in Hlow.
      generalize (hits_nonneg few sample) (chance_range D few). nra.
  Qed.

  (** ** A committee drawn from the vote *)

  Context (weight : H -> R) (Hweight : is_weighting weight) (N : nat) (theta : R)
    (Htheta : 0 < theta).

  Let drawn := samples (weighted voters weight (proj1 Hweight) (proj2 Hweight)) N.
  Let tail := exp (- INR N * (theta * theta) / 8).

  (** The committee's own margin is at most θ/2. *)
  Let doubtful (c : list H) (e : E) : Prop := supporters c e <= INR N * (1 / 2 + theta / 4).

  Lemma committee_follows e :
    (vote_margin weight e <= 0 -> 1 - tail <= chance drawn (fun c => doubtful c e)) /\
    (theta < vote_margin weight e -> chance drawn (fun c => doubtful c e) <= tail).
  Proof.
    unfold drawn. set (Q := weighted _ _ _ _). pose proof (pos_INR N).
    replace (vote_margin weight e) with (2 * chance Q (fun h => right h e) - 1).
    2: { rewrite <- (proj2 Hweight) at 1. unfold chance, vote_margin. simpl.
         rewrite <- sum_scale, <- sum_sub. termwise. ring. }
    destruct (hoeffding Q (fun h => right h e) N (theta / 4)) as [Habove Hbelow]; [lra|].
    replace (exp _) with tail in Habove, Hbelow by (unfold tail; f_equal; field).
    split; intros Hmargin.
    - enough (Hrare : chance (samples Q N) (fun c => ~ doubtful c e) <= tail)
        by (rewrite chance_not in Hrare; lra).
      eapply Rle_trans; [apply chance_le | exact Habove]. unfold doubtful, supporters. intros. nra.
    - eapply Rle_trans; [apply chance_le | exact Hbelow]. unfold doubtful, supporters. intros. nra.
  Qed.

  Lemma unless_misled sample :
    length sample = m -> ~ misleading N sample ->
    chance D (fun e => vote_margin weight e <= 0)
    <= hits (fun e => vote_margin weight e <= theta) sample / INR m + voting_excess m N theta delta.
  Proof.
    intros Hlength Hfair. assert (Htail : 0 < tail) by apply exp_pos.
    assert (Htrue : - tail + 1 * chance D (fun e => vote_margin weight e <= 0)
                    <= mean drawn (fun c => chance D (doubtful c))).
    { unfold chance at 2. rewrite draws_commute; [| |intros; bounds].
      2: { apply samples_finite, weighted_is_finite. }
      apply mean_at_least; [bounds|]. intros e _.
      generalize (proj1 (committee_follows e)) (chance_range drawn (fun c => doubtful c e)).
      unfold chance. generalize (mean drawn (fun c => one_if (doubtful c e))). intros p.
      unfold one_if. by_truth; lra. }
    assert (Hseen : mean drawn (fun c => hits (doubtful c) sample)
                    <= hits (fun e => vote_margin weight e <= theta) sample + INR m * tail).
    { unfold hits.
      rewrite (mean_sum drawn sample (fun e c => one_if (doubtful c e))) by (intros; bounds).
      rewrite <- Hlength. fold (size sample). rewrite <- sum_const, <- sum_add. apply sum_le.
      intros e _.
      generalize (proj2 (committee_follows e)) (chance_range drawn (fun c => doubtful c e)).
      unfold chance. generalize (mean drawn (fun c => one_if (doubtful c e))). intros p.
      unfold one_if. by_truth; lra. }
    assert (Hclose :
      mean drawn (fun c => INR m * (chance D (doubtful c) + - sampling_slack m N delta))
      <= mean drawn (fun c => hits (doubtful c) sample)).
    { apply mean_le; [bounds | unfold hits; bounds |]. intros c [Hc Hmembers]%samples_support.
      destruct (whole_threshold N (INR N * (1 / 2 + theta / 4))) as (j & Hj & Hsame);
        [pose proof (pos_INR N); nra|].
      apply Rnot_lt_le. intros Hlow. apply Hfair. exists (c, j). split.
      - apply in_prod; [rewrite <- Hc; now apply in_committees | apply in_range; lia].
      - cbn [fst snd]. set (few e := supporters c e <= INR j).
        pose proof (hits_le few (doubtful c) sample (fun e _ => proj2 (Hsame c e Hc))).
        pose proof (chance_le D (doubtful c) few (fun e _ => proj1 (Hsame c e Hc))). nra. }
    rewrite mean_scale, mean_add, mean_const in Hclose by bounds. unfold voting_excess. fold tail.
    apply (Rmult_le_reg_r (INR m)); [lra|]. field_simplify; nra.
  Qed.
End Voting.

(** ** Theorems *)

(** With probability at least 1 - δ, every weighted vote f, every θ > 0 and every N ≥ 1 have

      Pr_D[yf ≤ 0] ≤ Pr_S[yf ≤ θ] + 2 exp(-Nθ²/8) + √(ln(N (N + 1)² |H|^N / δ) / 2m).

    Proof idea: use Hoeffding's bound three times. Where f errs, a committee of N mostly has a
    margin of at most θ/2. The sample shows how often that happens, for all committees at once. And
    where the margin of f is above θ, it rarely happens.

    @claim convex-hull-margin-bound: The bound for all f, θ and N at once, for every
    distribution. *)
Theorem voting_bound {H E} (voters : list H) (right : H -> E -> Prop) D m delta :
  voters <> [] -> (1 <= m)%nat -> 0 < delta <= 1 ->
  chance (samples D m) (fun sample => exists weight theta N,
    is_weighting voters weight /\ 0 < theta /\ (1 <= N)%nat /\
    hits (fun e => vote_margin voters right weight e <= theta) sample / INR m
    + voting_excess voters m N theta delta
    < chance D (fun e => vote_margin voters right weight e <= 0))
  <= delta.
Proof.
  intros Hvoters Hm%le_INR Hdelta. simpl in Hm.
  assert (Hsize : 1 <= size voters) by (apply (le_INR 1); destruct voters; [easy | simpl; lia]).
  eapply Rle_trans; [apply chance_le | apply (rarely_misleading voters right D m); assumption].
  intros sample [Hlength _]%samples_support (weight & theta & N & Hweight & Htheta & HN & Hbad).
  exists N. split; [assumption|].
  destruct (truth_spec (misleading voters right D m delta N sample)); [assumption|].
  apply Rlt_not_le in Hbad. destruct Hbad. now apply unless_misled.
Qed.

Example voting_bound_example : satisfiable (@voting_bound).
Proof.
  exists bool, bool, [true; false], eq, coin, 9%nat, (1 / 2). repeat split; easy || lia || lra.
Qed.

(** Some N makes the bound add at most 2/√m + √(((16 ln m/θ² + 4) ln |H| + ln(1/δ)) / 2m).

    Proof idea: N = ⌈4 ln m/θ²⌉, and N (N + 1)² ≤ 8^N ≤ |H|^(3N).

    @claim convex-hull-margin-bound: For m, |H| ≥ 2 some N adds at most
    2/√m + √(((16·ln m/θ² + 4)·ln|H| + ln(1/δ))/(2m)), which is the stated order of growth. *)
Theorem voting_rate {H} (voters : list H) m theta delta :
  2 <= size voters -> 2 <= INR m -> 0 < theta -> 0 < delta ->
  exists N, (1 <= N)%nat /\
    voting_excess voters m N theta delta
    <= 2 / sqrt (INR m)
       + sqrt (((16 * ln (INR m) / (theta * theta) + 4) * ln (size voters) + ln (1 / delta))
               / (2 * INR m)).
Proof.
  intros Hvoters Hm Htheta Hdelta. pose proof ln_lt_2.
  pose proof (ln_le 2 _ ltac:(lra) Hm). pose proof (ln_le 2 _ ltac:(lra) Hvoters).
  destruct (ceiling (4 * ln (INR m) / (theta * theta))) as (n & Hlow & Hhigh);
    [apply Rdiv_lt_0_compat; nra|].
  exists (S n). split; [lia|]. pose proof (pos_INR n). apply Rplus_le_compat.
  - apply Rmult_le_compat_l; [lra|]. rewrite <- Rpower_sqrt, <- Rpower_Ropp by lra. apply exp_le.
    apply -> quotient_le in Hhigh; [rewrite S_INR; lra | nra].
  - apply sqrt_le_1_alt, Rmult_le_compat_r; [left; apply Rinv_0_lt_compat; lra|].
    assert (Hlog : ln (INR (S n) + 1) <= INR (S n) * ln 2).
    { rewrite <- ln_pow by lra. apply ln_le; [rewrite S_INR; lra|].
      rewrite <- S_INR. change 2 with (INR 2). rewrite <- pow_INR. apply le_INR, Nat.pow_gt_lin_r.
      lia. }
    assert (HN : 0 < INR (S n)) by (rewrite S_INR; lra).
    pose proof (ln_le _ (INR (S n) + 1) HN ltac:(lra)).
    rewrite !ln_div, ln_1, !ln_mult, !ln_pow;
      try (repeat (apply Rmult_lt_0_compat; [|apply pow_lt]); try apply pow_lt; lra).
    change (INR 2) with 2. rewrite S_INR in *. nra.
Qed.

Example voting_rate_example : satisfiable (@voting_rate).
Proof. exists bool, [true; false], 2%nat, (1 / 2), (1 / 2). calculate. Qed.
