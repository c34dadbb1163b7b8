(** * The binomial distribution

    The number of hits in n draws, and two bounds on its lower tail. *)

From Svmref Require Export Distributions Polynomial.

(** ** Definitions *)

(** Pr[Bin(n, p) = i]. *)
Definition binomial_at (n : nat) (p : R) (i : nat) : R :=
  INR (choose n i) * p ^ i * (1 - p) ^ (n - i).

(** Pr[Bin(n, p) < k]. *)
Definition binomial_below (n : nat) (p : R) (k : nat) : R := sum (seq 0 k) (binomial_at n p).

(** ** One draw at a time *)

Lemma choose_0 n : choose n 0 = 1%nat.
Proof. now destruct n. Qed.

Lemma choose_next n :
  forall i, INR (choose n (S i)) * (INR i + 1) = INR (choose n i) * (INR n - INR i).
Proof.
  induction n as [|n IH]; intros [|i]; try (simpl; ring); cbn [choose]; rewrite !plus_INR.
  - generalize (IH 0%nat). rewrite choose_0, (S_INR n). simpl INR. lra.
  - generalize (IH i) (IH (S i)). rewrite !S_INR. lra.
Qed.

Section Binomial.
  Context (p : R) (Hp : 0 <= p <= 1).

  Lemma binomial_at_nonneg n i : 0 <= binomial_at n p i.
  Proof. repeat apply Rmult_le_pos; try apply pow_le; (apply pos_INR || lra). Qed.

  Lemma below_next n k : binomial_below n p (S k) = binomial_below n p k + binomial_at n p k.
  Proof. unfold binomial_below. rewrite seq_S, sum_app. simpl. ring. Qed.

  Lemma below_no_draws k : binomial_below 0 p (S k) = 1.
  Proof. induction k as [|k IH]; rewrite below_next, ?IH; unfold binomial_at; cbn; ring. Qed.

  Lemma one_more_miss n i :
    INR (choose n (S i)) * (1 - p) ^ (n - i) = INR (choose n (S i)) * (1 - p) ^ S (n - S i).
  Proof.
    destruct (le_lt_dec (S i) n); [do 2 f_equal; lia | rewrite choose_too_many by lia; simpl; ring].
  Qed.

  Lemma below_first_draw n k :
    binomial_below (S n) p (S k) = p * binomial_below n p k + (1 - p) * binomial_below n p (S k).
  Proof.
    induction k as [|k IH].
    - unfold binomial_below, binomial_at. simpl. rewrite choose_0, Nat.sub_0_r. simpl. ring.
    - rewrite below_next, IH, (below_next n (S k)), (below_next n k). unfold binomial_at.
      cbn [choose Nat.sub]. rewrite plus_INR.
      generalize (f_equal (Rmult (p ^ S k)) (one_more_miss n k)). cbn [pow]. lra.
  Qed.

  Lemma below_range n : forall k, 0 <= binomial_below n p k <= 1.
  Proof.
    induction n as [|n IH]; intros [|k]; try (cbn; lra); [rewrite below_no_draws; lra|].
    rewrite below_first_draw. generalize (IH k) (IH (S k)). nra.
  Qed.

  (** Chernoff's bound at the rate ln 2. *)
  Lemma below_chernoff n : forall k, binomial_below n p k <= 2 ^ k * exp (- p / 2) ^ n.
  Proof.
    pose proof (exp_ineq1_le (- p / 2)).
    assert (Hpositive : forall k n, 0 < 2 ^ k * exp (- p / 2) ^ n)
      by (intros; apply Rmult_lt_0_compat; apply pow_lt; lra).
    induction n as [|n IH]; intros [|k]; try (left; apply Hpositive).
    - rewrite below_no_draws, Rmult_1_r. apply pow_R1_Rle. lra.
    - rewrite below_first_draw. generalize (IH k) (IH (S k)) (Hpositive k n). cbn [pow]. nra.
  Qed.

  Lemma binomial_ratio n i :
    binomial_at n p (S i) * ((INR i + 1) * (1 - p)) = binomial_at n p i * ((INR n - INR i) * p).
  Proof.
    unfold binomial_at.
    generalize (f_equal (Rmult (p ^ S i * (1 - p) ^ (n - i))) (choose_next n i))
               (f_equal (Rmult (p ^ S i * (INR i + 1))) (one_more_miss n i)). cbn [pow]. lra.
  Qed.

  (** With the mean μ = n p above i, the next term is at least μ/(i + 1) times the i-th. *)
  Lemma binomial_rises n i :
    INR i < INR n * p -> binomial_at n p i * (INR n * p) <= binomial_at n p (S i) * (INR i + 1).
  Proof.
    intros Hi. pose proof (binomial_ratio n i) as Hratio. pose proof (pos_INR i).
    pose proof (binomial_at_nonneg n i). pose proof (binomial_at_nonneg n (S i)).
    destruct Hp as [Hlow [Hhigh | E]].
    - apply (Rmult_le_reg_r (1 - p)); [lra|].
      assert (0 <= binomial_at n p i * (p * (INR n * p - INR i)))
        by (apply Rmult_le_pos; nra).
      lra.
    - assert (binomial_at n p i = 0) by (rewrite E in *; nra). nra.
  Qed.

  (** If 2 ≤ 2j < μ, then at most j hits are no likelier than j + 1 to 2j + 1 hits. Pair i with
      j + i, and 0 with 2j + 1. *)
  Lemma below_half_the_mean n j :
    (1 <= j)%nat -> 2 * INR j < INR n * p -> binomial_below n p (S j) <= 1 / 2.
  Proof.
    intros Hj Hmean. set (f := binomial_at n p). pose proof (binomial_at_nonneg n) as Hf.
    assert (Hrises : forall a b, (a <= b)%nat -> (b <= j + j)%nat -> f a <= f b).
    { induction 1 as [|b _ IH]; intros Hb; [lra|]. apply (Rle_trans _ _ _ (IH ltac:(lia))).
      apply le_INR in Hb. rewrite S_INR, plus_INR in Hb.
      generalize (binomial_rises n b ltac:(lra)) (Hf b) (pos_INR b). fold f. nra. }
    assert (Hends : f 0%nat <= f (S (j + j))).
    { pose proof (Hrises 1%nat (j + j)%nat ltac:(lia) ltac:(lia)). apply le_INR in Hj. simpl in Hj.
      generalize (binomial_rises n 0) (binomial_rises n (j + j)) (Hf 0%nat) (Hf (j + j)%nat).
      rewrite plus_INR. fold f. simpl INR. intros Hfirst Hlast ? ?.
      specialize (Hfirst ltac:(lra)). specialize (Hlast ltac:(lra)).
      assert (2 * f 0%nat <= f (j + j)%nat) by nra.
      assert (f (j + j)%nat * (2 * INR j) <= f (S (j + j)) * (2 * INR j + 1)) by nra. nra. }
    assert (Hpairs : forall i, (i <= j)%nat ->
              binomial_below n p (S i) - f 0%nat
              <= binomial_below n p (S (i + j)) - binomial_below n p (S j)).
    { induction i as [|i IH]; intros Hi; [unfold binomial_below, f; simpl; lra|].
      cbn [Nat.add]. rewrite (below_next n (S i)), (below_next n (S (i + j))).
      generalize (IH ltac:(lia)) (Hrises (S i) (S (i + j)) ltac:(lia) ltac:(lia)). unfold f. lra. }
    generalize (Hpairs j (le_n j)) (below_range n (S (S (j + j)))).
    rewrite (below_next n (S (j + j))). fold f. lra.
  Qed.
End Binomial.

(** ** The theorem *)

(** The number of hits in n draws is binomial.

    Proof idea: both sides obey the same rule for the first draw. *)
Theorem hits_are_binomial {X} (D : distribution X) A n k :
  chance (samples D n) (fun sample => hits A sample < INR k) = binomial_below n (chance D A) k.
Proof.
  assert (Hnone : forall n t, t <= 0 -> chance (samples D n) (fun sample => hits A sample < t) = 0).
  { intros m t Ht. apply Rle_antisym; [|apply chance_range]. apply chance_never; [lra|].
    intros sample _. pose proof (hits_nonneg A sample). lra. }
  revert k. induction n as [|n IH]; intros [|k]; try (apply Hnone; simpl; lra).
  - rewrite below_no_draws, S_INR. pose proof (pos_INR k). unfold chance, hits.
    cbn [samples mean certain sum].
    unfold one_if. by_truth; lra.
  - rewrite below_first_draw, chance_first_draw.
    set (hit := binomial_below n _ k). set (miss := binomial_below n _ (S k)).
    rewrite (mean_ext D _ (fun x => miss + (hit - miss) * one_if (A x)));
      [linearity; unfold chance; ring|].
    intros x. unfold one_if at 1. unfold hit, miss. rewrite <- !IH.
    destruct (truth_spec (A x)); cbn [indicator]; ring_simplify; apply mean_ext; intros sample;
      rewrite hits_cons, S_INR; unfold one_if; by_truth; tauto || lra.
Qed.

Example hits_are_binomial_example : satisfiable (@hits_are_binomial).
Proof. now exists bool, coin, (eq true), 4%nat, 2%nat. Qed.
