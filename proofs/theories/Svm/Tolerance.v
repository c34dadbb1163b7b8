(** * What "KKT within τ" means

    A solver stops when no term breaks its KKT condition by more than a tolerance τ. Such an answer
    is exactly right for a nearby question: move each target by at most τ, and it is the optimum.
    That bounds how far its objective is from the true one. *)

From Svmref Require Export Program.

(** ** Definitions *)

(** By how much a margin m exceeds its target 1, counting the slack α/(2C) of the squared loss. *)
Definition residual (loss : loss_kind) (C : cost_value) (a m : R) : R :=
  m - 1 + match C, loss with Finite c, SquaredHinge => a / (2 * c) | _, _ => 0 end.

(** The multiplier is below its cap. *)
Definition may_rise (loss : loss_kind) (C : cost_value) (a : R) : Prop :=
  match C, loss with
  | Finite c, Hinge => a < c
  | Finite c, SquaredHinge => 0 < c
  | Infinite, _ => True
  end.

Definition nearly_complementary (tau : R) loss C (a m : R) : Prop :=
  (may_rise loss C a -> - tau <= residual loss C a m) /\ (0 < a -> residual loss C a m <= tau).

(** The point of [-τ, τ] that is nearest to r. *)
Definition clamp (tau r : R) : R := Rmax (- tau) (Rmin tau r).

Section Definitions.
  Context {V : Space} {K : Type} (P : program V K).

  (** α is exactly allowed; only the margins have a tolerance. *)
  Definition meets_kkt_within (tau : R) (alpha : K -> R) (b : nat -> R) : Prop :=
    dual_allowed P alpha /\
    forall k, In k (terms P) ->
      nearly_complementary tau (term_loss P) (term_cost P k) (alpha k)
        (level P (expansion P alpha) b k).

  Definition with_targets (t : K -> R) : program V K :=
    Build_program V K (terms P) (term_point P) (sign P) t (term_cost P) (group P) (totals P)
      (term_loss P).
End Definitions.

(** ** One term *)

Lemma clamp_facts tau r :
  0 <= tau ->
  Rabs (clamp tau r) <= tau /\ (- tau <= r -> clamp tau r <= r) /\ (r <= tau -> r <= clamp tau r).
Proof.
  intros H. unfold clamp, Rmin, Rmax. destruct (Rle_dec tau r), (Rle_dec (- tau) _); by_cases; lra.
Qed.

Section Term.
  Context (tau : R) (loss : loss_kind) (C : cost_value) (a m : R).
  Context (Htau : 0 <= tau) (HC : cost_allowed C) (Ha : multiplier_allowed loss C a).
  Context (Hnear : nearly_complementary tau loss C a m).

  (** Take up to τ off the residual, and the condition holds exactly. *)
  Lemma complementary_once_moved : complementary loss C a (m - clamp tau (residual loss C a m)).
  Proof.
    destruct Hnear as [Hrise Hfall], Ha as [Hlow Hcap]. set (r := residual loss C a m) in *.
    assert (Hup : may_rise loss C a -> clamp tau r <= r) by (intros; apply clamp_facts; auto).
    assert (Hdown : 0 < a -> r <= clamp tau r) by (intros; apply clamp_facts; auto).
    clear Hrise Hfall. revert Hup Hdown. generalize (clamp tau r) as move. unfold r, residual.
    destruct C as [c|]; [destruct loss|]; simpl in *; intros move Hup Hdown;
      [lra | | specialize (Hup I); lra].
    destruct HC as [Hc | <-]; [|lra]. set (t := a / (2 * c)) in *.
    assert (a = 2 * c * t) by (unfold t; field; lra).
    replace (hinge (m - move)) with t; [assumption|]. specialize (Hup Hc).
    assert (Ht : 0 < a /\ 0 < t \/ t = 0) by (destruct Hlow; [left | right]; nra).
    destruct Ht as [[?%Hdown ?] | ?], (hinge_cases (m - move)); lra.
  Qed.

  (** A term of finite cost c has a gap of at most c τ, or c τ² under the squared loss. *)
  Lemma row_gap_within c :
    C = Finite c ->
    row_gap loss C a m <= c * match loss with Hinge => tau | SquaredHinge => tau * tau end.
  Proof.
    intros ->. destruct Hnear as [Hrise Hfall]. unfold residual in *. destruct loss; simpl in HC.
    - unfold row_gap. destruct Ha as [[Hlow | Hlow] [Hcap | Hcap]]; simpl in *;
        try specialize (Hrise Hcap); try specialize (Hfall Hlow);
        destruct (hinge_cases m) as [[? ->] | [? ->]]; nra.
    - destruct (squared_row_gap c a m HC Ha) as (t & Ht & Hat & ->).
      destruct HC as [Hc | <-]; [|rewrite Hat; lra]. specialize (Hrise Hc).
      replace (a / (2 * c)) with t in * by (rewrite Hat; field; lra).
      enough ((hinge m - t) * (hinge m - t) + 2 * t * (hinge m - (1 - m)) <= tau * tau)
        by (rewrite Hat; nra).
      destruct Ht as [Ht | <-]; [specialize (Hfall ltac:(nra))|];
        destruct (hinge_cases m) as [[? ->] | [? ->]]; nra.
  Qed.
End Term.

Lemma kkt_once_moved {V K} (P : program V K) tau alpha b :
  costs_allowed P -> 0 <= tau -> meets_kkt_within P tau alpha b ->
  exists moved,
    (forall k, Rabs (moved k - target P k) <= tau) /\ meets_kkt (with_targets P moved) alpha b.
Proof.
  intros HP Htau [Halpha Hnear]. set (m := level P (expansion P alpha) b) in *.
  set (move k := clamp tau (residual (term_loss P) (term_cost P k) (alpha k) (m k))).
  set (moved k := target P k + move k). exists moved. split.
  - intros k. replace (moved k - _) with (move k) by (unfold moved; ring). now apply clamp_facts.
  - split; [assumption|]. intros k Hk. replace (level _ _ _ _) with (m k - move k).
    + apply complementary_once_moved; auto. now apply Halpha.
    + change (m k - move k = term_margin P (expansion P alpha) b k - moved k + 1).
      unfold m, level, moved. ring.
Qed.

(** ** Theorems *)

(** An answer that meets KKT within τ is the exact optimum, primal and dual, of the program whose
    targets are moved by at most τ.

    Proof idea: move each target by its term's residual, but no further than τ. What is left of the
    residual has the sign that KKT asks for.

    @claim svm-support-vectors: A feasible α that meets the KKT conditions within τ is exactly
    optimal once each target is moved by at most τ. *)
Theorem within_tolerance_is_optimal_nearby {V K} (P : program V K) tau alpha b :
  costs_allowed P -> 0 <= tau -> meets_kkt_within P tau alpha b ->
  exists moved,
    (forall k, Rabs (moved k - target P k) <= tau) /\
    minimises (with_targets P moved) (expansion P alpha) b /\
    maximises (with_targets P moved) alpha.
Proof.
  intros HP Htau Hnear.
  destruct (kkt_once_moved P tau alpha b HP Htau Hnear) as (moved & Hmoved & Hkkt).
  exists moved. apply program_kkt_optimal in Hkkt; [tauto | assumption].
Qed.

(** The bias -9/10 leaves the first margin 1/10 too high. *)
Example within_tolerance_is_optimal_nearby_example :
  satisfiable (@within_tolerance_is_optimal_nearby).
Proof. exists Line, bool, two_terms, (1 / 10), first_term_only, (fun _ => -9 / 10). calculate. Qed.

(** If every cost is finite, its objective is within τ ∑C of the optimum, or τ² ∑C under the
    squared loss.

    Proof idea: that bounds the gaps of the terms, and the optimum lies within the gap.

    @claim svm-soft-margin: An answer that meets the KKT conditions within τ has an objective within
    τΣC of the optimum, and within τ²ΣC under the squared loss. *)
Theorem within_tolerance_bounds_objective {V K} (P : program V K) C tau alpha b :
  costs_allowed P -> (forall k, In k (terms P) -> term_cost P k = Finite (C k)) ->
  0 <= tau -> meets_kkt_within P tau alpha b ->
  let excess := sum (terms P) C * match term_loss P with Hinge => tau | _ => tau * tau end in
  value P (expansion P alpha) b <= dual_value P alpha + excess /\
  forall w' b', value P (expansion P alpha) b <= value P w' b' + excess.
Proof.
  intros HP Hfinite Htau [Halpha Hnear] excess. set (w := expansion P alpha) in *.
  assert (Hgaps : sum (terms P) (term_gap P alpha w b) <= excess).
  { unfold excess. rewrite <- sum_scale_r. apply sum_le. intros k Hk.
    apply row_gap_within; auto. now apply Halpha. }
  assert (Hvalue : value P w b <= dual_value P alpha + excess).
  { generalize (program_gap P alpha w b Halpha). fold w. expand. lra. }
  split; [assumption|]. intros w' b'.
  enough (dual_value P alpha <= value P w' b') by lra.
  apply program_weak_duality; trivial. intros k Hk. now rewrite Hfinite.
Qed.

Example within_tolerance_bounds_objective_example :
  satisfiable (@within_tolerance_bounds_objective).
Proof.
  exists Line, bool, two_terms, (fun _ => 1), (1 / 10), first_term_only, (fun _ => -9 / 10).
  calculate.
Qed.

(** With infinite costs too, no rival α' gains more than τ ∑|α' - α| in the dual. Taking the optimal
    α' bounds both the shortfall of the dual value and the distance to the optimal w.

    Proof idea: in the moved program α has no gap, so a rival falls short by at least
    ½‖w(α) - w(α')‖². Moving the targets back changes that by at most τ for each unit of α.

    @claim svm-hard-margin: An answer that meets the KKT conditions within τ is within τΣ|α* − α| of
    the optimal dual value, and that also bounds ½‖w − w*‖². *)
Theorem within_tolerance_bounds_dual {V K} (P : program V K) tau alpha b rival :
  costs_allowed P -> 0 <= tau -> meets_kkt_within P tau alpha b -> dual_allowed P rival ->
  dual_value P rival - dual_value P alpha + ‖expansion P alpha ⊖ expansion P rival‖² / 2
  <= tau * ∑ k ∈ terms P, Rabs (rival k - alpha k).
Proof.
  intros HP Htau Hnear Hrival.
  destruct (kkt_once_moved P tau alpha b HP Htau Hnear) as (moved & Hmoved & Hkkt).
  set (Q := with_targets P moved) in *.
  apply program_kkt_iff_no_gap in Hkkt as (_ & Hw & Hequal); [|assumption].
  pose proof (program_gap Q rival (expansion Q alpha) b Hrival) as Hgap.
  pose proof (sum_nonneg _ _ (term_gap_nonneg Q HP rival _ b Hw Hrival)) as Hgaps.
  rewrite Hequal in Hgap. unfold dual_value in *. change (expansion Q) with (expansion P) in *.
  enough (sum (terms P) (term_reward P rival) - sum (terms P) (term_reward P alpha)
          - (sum (terms P) (term_reward Q rival) - sum (terms P) (term_reward Q alpha))
          <= tau * ∑ k ∈ terms P, Rabs (rival k - alpha k))
    by (change (terms Q) with (terms P) in *; lra).
  rewrite <- !sum_sub, <- sum_scale. apply sum_le. intros k _. generalize (Hmoved k).
  unfold term_reward. simpl. by_cases; nra.
Qed.

Example within_tolerance_bounds_dual_example : satisfiable (@within_tolerance_bounds_dual).
Proof.
  exists Line, bool, two_terms, (1 / 10), first_term_only, (fun _ => -9 / 10), (fun _ => 1 / 2).
  calculate.
Qed.
