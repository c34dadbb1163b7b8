(** * Distributions and samples

    A distribution is known here by its means. It gives each bounded function a mean, which is
    linear and monotone, and nothing more is assumed. Every probability measure, discrete or
    continuous, has such a mean: its integral, extended to the bounded functions that are not
    measurable by the Hahn-Banach theorem. (That remark is not checked here.)

    Some arguments change the order of two draws. A bare mean does not allow that, so their theorems
    ask for a [finite] distribution. *)

From Coq Require Import FunctionalExtensionality.
From Svmref Require Export Analysis.

(** ** Definitions *)

Definition is_bounded {X} (f : X -> R) : Prop := exists B, forall x, - B <= f x <= B.

(** Nothing outside the support has any weight. *)
Record distribution (X : Type) := {
  support : X -> Prop;
  mean : (X -> R) -> R;
  mean_const : forall c, mean (fun _ => c) = c;
  mean_add :
    forall f g, is_bounded f -> is_bounded g -> mean (fun x => f x + g x) = mean f + mean g;
  mean_scale : forall c f, is_bounded f -> mean (fun x => c * f x) = c * mean f;
  mean_le : forall f g, is_bounded f -> is_bounded g ->
                        (forall x, support x -> f x <= g x) -> mean f <= mean g
}.
Arguments support {X}.
Arguments mean {X}.

(** 1 if A holds, else 0. *)
Definition one_if (A : Prop) : R := indicator (truth A).

Definition chance {X} (D : distribution X) (A : X -> Prop) : R := mean D (fun x => one_if (A x)).

(** How many elements of a sample are in A. *)
Definition hits {X} (A : X -> Prop) (sample : list X) : R := ∑ x ∈ sample, one_if (A x).

(** The mean is a weighted sum over a list of atoms. *)
Definition finite {X} (D : distribution X) : Prop :=
  exists atoms weight, (forall x, In x atoms -> support D x /\ 0 <= weight x) /\
                       forall f, mean D f = ∑ x ∈ atoms, weight x * f x.

(** ** Bounded functions *)

Section Bounded.
  Context {X : Type}.
  Implicit Types f g : X -> R.

  Lemma bounded_const c : is_bounded (fun _ : X => c).
  Proof. exists (Rabs c). intros _. by_cases; lra. Qed.

  Lemma bounded_one_if (A : X -> Prop) : is_bounded (fun x => one_if (A x)).
  Proof. exists 1. intros x. unfold one_if. by_truth; lra. Qed.

  Lemma bounded_add f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x + g x).
  Proof. intros [B Hf] [B' Hg]. exists (B + B'). intros x. generalize (Hf x) (Hg x). lra. Qed.

  Lemma bounded_mult f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x * g x).
  Proof. intros [B Hf] [B' Hg]. exists (B * B'). intros x. generalize (Hf x) (Hg x). nra. Qed.

  Lemma bounded_exp f : is_bounded f -> is_bounded (fun x => exp (f x)).
  Proof.
    intros [B Hf]. exists (exp B). intros x.
    generalize (exp_le _ _ (proj2 (Hf x))) (exp_pos (f x)). lra.
  Qed.

  Lemma bounded_sum {I} (l : list I) (f : I -> X -> R) :
    (forall i, is_bounded (f i)) -> is_bounded (fun x => ∑ i ∈ l, f i x).
  Proof. intros H. induction l; simpl; [apply bounded_const | now apply bounded_add]. Qed.

  Lemma bounded_compose {Y} (f : Y -> R) (h : X -> Y) :
    is_bounded f -> is_bounded (fun x => f (h x)).
  Proof. intros [B Hf]. now exists B. Qed.

  Lemma bounded_mean {Y} (D : X -> distribution Y) (F : X -> Y -> R) :
    is_bounded (fun p => F (fst p) (snd p)) -> is_bounded (fun x => mean (D x) (F x)).
  Proof.
    intros [B HF]. exists B. intros x.
    assert (is_bounded (F x)) by (exists B; intros y; apply (HF (x, y))).
    assert (forall c, is_bounded (fun _ : Y => c))
      by (intros c; exists (Rabs c); by_cases; intro; lra).
    split; [rewrite <- (mean_const _ (D x) (- B)) | rewrite <- (mean_const _ (D x) B)];
      apply mean_le; trivial; intros y _; apply (HF (x, y)).
  Qed.
End Bounded.

(** Show that a function is bounded, by how it is built. *)
Ltac bounds :=
  unfold chance; cbv beta;
  lazymatch goal with
  | |- is_bounded (fun _ => ?c) => apply bounded_const
  | |- is_bounded (fun x => one_if (@?A x)) => apply (bounded_one_if A)
  | |- is_bounded (fun x => @?f x + @?g x) => apply (bounded_add f g); bounds
  | |- is_bounded (fun x => @?f x * @?g x) => apply (bounded_mult f g); bounds
  | |- is_bounded (fun x => exp (@?f x)) => apply (bounded_exp f); bounds
  | |- is_bounded (fun x => sum _ _) => apply bounded_sum; intro; bounds
  | |- is_bounded (fun x => mean (@?D x) (@?F x)) => apply (bounded_mean D F); bounds
  | |- is_bounded (fun x => ?f (@?h x)) => apply (bounded_compose f h); assumption
  | |- is_bounded _ => assumption
  end.

(** Take sums, factors and constants out of every mean. *)
Ltac linearity :=
  repeat first [ rewrite mean_const | rewrite mean_add by bounds | rewrite mean_scale by bounds ].

(** ** Means and chances *)

Lemma one_if_le (A B : Prop) : (A -> B) -> one_if A <= one_if B.
Proof. unfold one_if. by_truth; tauto || lra. Qed.

Section Rules.
  Context {X : Type} (D : distribution X).
  Implicit Types (f g : X -> R) (A B : X -> Prop).

  Lemma mean_ext f g : (forall x, f x = g x) -> mean D f = mean D g.
  Proof. intros H. f_equal. now apply functional_extensionality. Qed.

  Lemma mean_sum {I} (l : list I) (f : I -> X -> R) :
    (forall i, is_bounded (f i)) -> mean D (fun x => ∑ i ∈ l, f i x) = ∑ i ∈ l, mean D (f i).
  Proof.
    intros H. induction l as [|i l IH]; simpl; [apply mean_const|].
    rewrite <- IH. apply mean_add; auto using bounded_sum.
  Qed.

  (** The rule by which nearly every mean below is estimated. *)
  Lemma mean_at_most f a b A :
    is_bounded f -> (forall x, support D x -> f x <= a + b * one_if (A x)) ->
    mean D f <= a + b * chance D A.
  Proof.
    intros Hf H. apply mean_le in H; [|bounds ..]. revert H. now linearity.
  Qed.

  Lemma mean_at_least f a b A :
    is_bounded f -> (forall x, support D x -> a + b * one_if (A x) <= f x) ->
    a + b * chance D A <= mean D f.
  Proof.
    intros Hf H. apply mean_le in H; [|bounds ..]. revert H. now linearity.
  Qed.

  Lemma mean_below f c : is_bounded f -> (forall x, support D x -> f x <= c) -> mean D f <= c.
  Proof. intros Hf H. rewrite <- (mean_const _ D c). apply mean_le; [bounds .. | assumption]. Qed.

  Lemma chance_range A : 0 <= chance D A <= 1.
  Proof.
    split; [rewrite <- (mean_const _ D 0); apply mean_le | apply mean_below]; try bounds;
      intros; apply indicator_range.
  Qed.

  Lemma chance_le A B : (forall x, support D x -> A x -> B x) -> chance D A <= chance D B.
  Proof. intros H. apply mean_le; [bounds ..|]. intros x Hx. now apply one_if_le, H. Qed.

  Lemma chance_never A c : 0 <= c -> (forall x, support D x -> ~ A x) -> chance D A <= c.
  Proof.
    intros Hc H. apply mean_below; [bounds|]. intros x Hx%H. unfold one_if. by_truth; tauto.
  Qed.

  Lemma chance_not A : chance D (fun x => ~ A x) = 1 - chance D A.
  Proof.
    unfold chance. rewrite (mean_ext _ (fun x => 1 + -1 * one_if (A x))); [linearity; ring|].
    intros x. unfold one_if. by_truth; tauto || lra.
  Qed.

  Lemma chance_or A B : chance D (fun x => A x \/ B x) <= chance D A + chance D B.
  Proof.
    unfold chance. rewrite <- mean_add by bounds. apply mean_le; [bounds ..|].
    intros x _. unfold one_if. by_truth; tauto || lra.
  Qed.

  (** The union bound. *)
  Lemma chance_some {I} (l : list I) (A : I -> X -> Prop) c :
    (forall i, In i l -> chance D (A i) <= c) ->
    chance D (fun x => exists i, In i l /\ A i x) <= size l * c.
  Proof.
    induction l as [|i l IH]; intros H.
    { apply chance_never; [unfold size; simpl; lra | now intros x _ (i & [] & _)]. }
    eapply Rle_trans; [apply (chance_le _ (fun x => A i x \/ exists j, In j l /\ A j x))|].
    { intros x _ (j & [<- | Hj] & HA); eauto. }
    apply (Rle_trans _ _ _ (chance_or _ _)). rewrite size_cons.
    generalize (H i (in_eq _ _)) (IH (fun j Hj => H j (in_cons _ _ _ Hj))). lra.
  Qed.

  (** The shares δ/(k (k + 1)) of the levels k = 1, 2, ... add up to δ. *)
  Lemma chance_some_level (A : nat -> X -> Prop) delta last :
    0 <= delta -> (forall k, (1 <= k)%nat -> chance D (A k) <= delta / (INR k * (INR k + 1))) ->
    (forall k x, A k x -> (k <= last)%nat) ->
    chance D (fun x => exists k, (1 <= k)%nat /\ A k x) <= delta.
  Proof.
    intros Hdelta Hshare Hlast.
    assert (H : forall n, chance D (fun x => exists k, (1 <= k <= n)%nat /\ A k x)
                          <= delta - delta / (INR n + 1)).
    { induction n as [|n IH]; [apply chance_never; [simpl; lra | intros x _ (k & ? & _); lia]|].
      eapply Rle_trans;
        [apply (chance_le _ (fun x => A (S n) x \/ exists k, (1 <= k <= n)%nat /\ A k x))|].
      { intros x _ (k & Hk & HA). destruct (Nat.eq_dec k (S n)) as [<-|]; [auto|].
        right. exists k. split; [lia | assumption]. }
      apply (Rle_trans _ _ _ (chance_or _ _)).
      apply (Rle_trans _ _ _ (Rplus_le_compat _ _ _ _ (Hshare (S n) ltac:(lia)) IH)), Req_le.
      rewrite S_INR. pose proof (pos_INR n). field. lra. }
    assert (0 <= delta / (INR last + 1)) by (apply le_quotient; pose proof (pos_INR last); lra).
    eapply Rle_trans; [eapply Rle_trans; [apply chance_le | apply (H last)] | lra].
    intros x _ (k & Hk & HA). exists k. eauto.
  Qed.
End Rules.

Lemma level_share delta k :
  (1 <= k)%nat -> 0 < delta <= 1 -> 0 < delta / (INR k * (INR k + 1)) <= 1.
Proof.
  intros Hk%le_INR Hdelta. simpl in Hk. split; [apply Rdiv_lt_0_compat | apply quotient_le]; nra.
Qed.

Lemma hits_cons {X} (A : X -> Prop) x sample : hits A (x :: sample) = one_if (A x) + hits A sample.
Proof. reflexivity. Qed.

Lemma hits_nonneg {X} (A : X -> Prop) sample : 0 <= hits A sample.
Proof. apply sum_nonneg. intros. apply indicator_range. Qed.

Lemma hits_le {X} (A B : X -> Prop) sample :
  (forall x, In x sample -> A x -> B x) -> hits A sample <= hits B sample.
Proof. intros H. apply sum_le. intros x Hx. now apply one_if_le, H. Qed.

(** ** Making distributions *)

(** Each atom with its weight. *)
Definition weighted {X} (atoms : list X) (weight : X -> R) :
  (forall x, In x atoms -> 0 <= weight x) -> sum atoms weight = 1 -> distribution X.
Proof.
  intros Hnonneg Htotal.
  refine {| support x := In x atoms; mean f := ∑ x ∈ atoms, weight x * f x |}; intros.
  - abstract (rewrite sum_scale_r, Htotal; ring).
  - abstract (rewrite <- sum_add; termwise; ring).
  - abstract (rewrite <- sum_scale; termwise; ring).
  - abstract (apply sum_le; auto using Rmult_le_compat_l).
Defined.

Lemma weighted_is_finite {X} (atoms : list X) weight Hnonneg Htotal :
  finite (weighted atoms weight Hnonneg Htotal).
Proof. exists atoms, weight. simpl. auto. Qed.

Definition certain {X} (x : X) : distribution X.
Proof. refine {| support y := y = x; mean f := f x |}; abstract auto. Defined.

Definition coin : distribution bool.
Proof. apply (weighted [true; false] (fun _ => 1 / 2)); abstract (intros; simpl; lra). Defined.

Lemma coin_is_finite : finite coin.
Proof. apply weighted_is_finite. Qed.

(** Draw x from D, and then y from [next x]. *)
Definition chained {X Y} (D : distribution X) (next : X -> distribution Y) : distribution Y.
Proof.
  refine {| support y := exists x, support D x /\ support (next x) y;
            mean f := mean D (fun x => mean (next x) f) |}; intros.
  - abstract (rewrite (mean_ext D _ (fun _ => c)); intros; apply mean_const).
  - abstract (rewrite <- mean_add by bounds; apply mean_ext; intros; now apply mean_add).
  - abstract (rewrite <- mean_scale by bounds; apply mean_ext; intros; now apply mean_scale).
  - abstract (apply mean_le; try bounds; intros; apply mean_le; eauto).
Defined.

Definition independent {X Y} (D : distribution X) (D' : distribution Y) : distribution (X * Y) :=
  chained D (fun x => chained D' (fun y => certain (x, y))).

(** n independent draws. *)
Fixpoint samples {X} (D : distribution X) (n : nat) : distribution (list X) :=
  match n with
  | O => certain []
  | S fewer => chained D (fun x => chained (samples D fewer) (fun rest => certain (x :: rest)))
  end.

Section Samples.
  Context {X : Type} (D : distribution X).

  Lemma chance_first_draw n A :
    chance (samples D (S n)) A = mean D (fun x => chance (samples D n) (fun rest => A (x :: rest))).
  Proof. reflexivity. Qed.

  Lemma samples_support n : forall sample,
    support (samples D n) sample -> length sample = n /\ Forall (support D) sample.
  Proof.
    induction n as [|n IH]; simpl; [now intros ? ->|].
    intros ? (x & Hx & rest & [<- Hrest]%IH & ->). auto.
  Qed.

  (** The order of two draws does not matter if one of them is finite. *)
  Lemma draws_commute {Y} (D' : distribution Y) (F : X -> Y -> R) :
    finite D -> (forall x, is_bounded (F x)) ->
    mean D (fun x => mean D' (F x)) = mean D' (fun y => mean D (fun x => F x y)).
  Proof.
    intros (atoms & weight & _ & HD) HF. rewrite HD, (mean_ext D' _ _ (fun y => HD _)), mean_sum.
    - termwise. now rewrite mean_scale.
    - intros x. apply bounded_mult; [apply bounded_const | apply HF].
  Qed.

  Lemma samples_finite n : finite D -> finite (samples D n).
  Proof.
    intros (atoms & weight & Hatoms & HD). induction n as [|n (rests & weight' & Hrests & IH)].
    { exists [[]], (fun _ => 1). simpl.
      split; [intros ? [<- | []]; auto with real | intros; ring]. }
    exists (map (fun p => fst p :: snd p) (list_prod atoms rests)),
      (fun l => match l with [] => 0 | x :: rest => weight x * weight' rest end). split.
    - intros ? ([x rest] & <- & [[? ?]%Hatoms [? ?]%Hrests]%in_prod_iff)%in_map_iff. simpl.
      split; [eauto 6 | now apply Rmult_le_pos].
    - intros f. simpl. rewrite HD, sum_map, sum_pairs. termwise.
      rewrite IH, <- sum_scale. termwise. simpl. ring.
  Qed.

  (** Under a finite distribution the rules of the mean hold for all functions. *)
  Lemma finite_mean_add f g : finite D -> mean D (fun x => f x + g x) = mean D f + mean D g.
  Proof. intros (atoms & weight & _ & HD). rewrite !HD, <- sum_add. termwise. ring. Qed.

  Lemma finite_mean_le f g :
    finite D -> (forall x, support D x -> f x <= g x) -> mean D f <= mean D g.
  Proof.
    intros (atoms & weight & Hatoms & HD) H. rewrite !HD. apply sum_le. intros x [? ?]%Hatoms.
    auto using Rmult_le_compat_l.
  Qed.
End Samples.
