(** * Rational arithmetic that runs

    Theorems speak of real numbers; programs compute with rationals. ⟦q⟧ is the real that the
    rational q stands for, and each operation here is shown to agree with its real counterpart. *)

From Coq Require Export QArith Qreals.
From Svmref Require Export Examples.
#[global] Open Scope R_scope.

Notation "⟦ q ⟧" := (Q2R q) (format "⟦ q ⟧").

(** ** Definitions *)

(** Addition over the least common denominator. The library's [Qplus] multiplies denominators, so
    that long sums explode; reducing every result would spend all the time on greatest common
    divisors of huge numerators. *)
Definition qadd (a b : Q) : Q :=
  let g := Z.gcd (QDen a) (QDen b) in
  let left := (QDen b / g)%Z in
  let right := (QDen a / g)%Z in
  Qmake (Qnum a * left + Qnum b * right) (Z.to_pos (QDen a * left)).

Definition qsub (a b : Q) : Q := qadd a (- b).
Definition qle (a b : Q) : bool := Qle_bool a b.
Definition qlt (a b : Q) : bool := negb (qle b a).
Definition qeq (a b : Q) : bool := Z.eqb (Qnum a * QDen b) (Qnum b * QDen a).
Definition qmax (a b : Q) : Q := if qle a b then b else a.
Definition qabs (a : Q) : Q := qmax a (- a).
Definition qhalf (a : Q) : Q := a * (1 # 2).
Definition qsign (positive : bool) : Q := if positive then 1%Q else (-1)%Q.

Fixpoint qpow (a : Q) (n : nat) : Q :=
  match n with O => 1 | S m => a * qpow a m end.

Definition qsum {I} (l : list I) (f : I -> Q) : Q := fold_left (fun s i => qadd s (f i)) l 0%Q.

(** ** Agreement with the reals *)

Lemma real_integer n : ⟦n # 1⟧ = IZR n.
Proof. unfold Q2R. simpl. field. Qed.

Lemma real_add a b : ⟦qadd a b⟧ = ⟦a⟧ + ⟦b⟧.
Proof.
  rewrite <- Q2R_plus. apply Qeq_eqR. unfold qadd, Qeq, Qplus. cbn [Qnum Qden].
  destruct (Z.gcd_divide_l (QDen a) (QDen b)) as [p Hp].
  destruct (Z.gcd_divide_r (QDen a) (QDen b)) as [q Hq].
  pose proof (Z.gcd_nonneg (QDen a) (QDen b)). set (g := Z.gcd _ _) in *. clearbody g.
  replace (QDen a / g)%Z with p by (rewrite Hp, Z.div_mul; nia).
  replace (QDen b / g)%Z with q by (rewrite Hq, Z.div_mul; nia).
  rewrite Z2Pos.id, Pos2Z.inj_mul by nia. rewrite Hp, Hq. ring.
Qed.

Lemma real_sub a b : ⟦qsub a b⟧ = ⟦a⟧ - ⟦b⟧.
Proof. unfold qsub. now rewrite real_add, Q2R_opp. Qed.

Lemma real_div a b : ⟦a / b⟧ = ⟦a⟧ / ⟦b⟧.
Proof.
  destruct (Qeq_dec b 0) as [Hzero | Hb]; [|now apply Q2R_div].
  unfold Qdiv, Rdiv.
  now rewrite Q2R_mult, Hzero, (real_integer 0 : ⟦/ 0⟧ = 0), real_integer, Rinv_0.
Qed.

Lemma real_le a b : qle a b = at_most ⟦a⟧ ⟦b⟧.
Proof.
  apply eq_true_iff_eq. unfold qle. rewrite Qle_bool_iff, at_most_true.
  split; [apply Qle_Rle | apply Rle_Qle].
Qed.

Lemma qle_true a b : qle a b = true <-> ⟦a⟧ <= ⟦b⟧.
Proof. rewrite real_le. apply at_most_true. Qed.

Lemma qlt_true a b : qlt a b = true <-> ⟦a⟧ < ⟦b⟧.
Proof. unfold qlt. rewrite negb_true_iff, real_le. apply at_most_false. Qed.

Lemma qeq_true a b : qeq a b = true <-> ⟦a⟧ = ⟦b⟧.
Proof. unfold qeq. rewrite Z.eqb_eq. split; [apply Qeq_eqR | apply eqR_Qeq]. Qed.

Lemma real_max a b : ⟦qmax a b⟧ = Rmax ⟦a⟧ ⟦b⟧.
Proof. unfold qmax. rewrite real_le. destruct (at_most_spec ⟦a⟧ ⟦b⟧); by_cases; lra. Qed.

Lemma real_abs a : ⟦qabs a⟧ = Rabs ⟦a⟧.
Proof. unfold qabs. rewrite real_max, Q2R_opp. by_cases; lra. Qed.

Lemma real_half a : ⟦qhalf a⟧ = ⟦a⟧ / 2.
Proof. unfold qhalf. rewrite Q2R_mult. unfold Q2R at 2. simpl. lra. Qed.

Lemma real_pow a n : ⟦qpow a n⟧ = ⟦a⟧ ^ n.
Proof. induction n; simpl; [apply real_integer | now rewrite Q2R_mult, IHn]. Qed.

Lemma real_sum {I} (l : list I) f : ⟦qsum l f⟧ = ∑ i ∈ l, ⟦f i⟧.
Proof.
  unfold qsum. induction l as [|i l IH] using rev_ind; [apply real_integer|].
  rewrite fold_left_app, sum_app, <- IH. simpl. rewrite real_add. ring.
Qed.

Lemma sign_is_label positive : is_label ⟦qsign positive⟧.
Proof. destruct positive; [left | right]; apply real_integer. Qed.

#[global] Hint Rewrite real_integer real_add real_sub Q2R_mult Q2R_opp real_max real_abs real_half
  real_div real_pow @real_sum : to_reals.
#[global] Hint Rewrite qle_true qlt_true qeq_true andb_true_iff orb_true_iff : to_reals.

(** Restate rational arithmetic and successful tests in terms of reals. *)
Ltac to_reals := autorewrite with to_reals.
