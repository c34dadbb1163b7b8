(** * Functional and geometric margin *)

From Svmref Require Export Spaces.

(** ** Definitions *)

(** The least value of f on a list (0 on the empty list). *)
Fixpoint minimum {I} (l : list I) (f : I -> R) : R :=
  match l with
  | [] => 0
  | [i] => f i
  | i :: rest => Rmin (f i) (minimum rest f)
  end.

Section Definitions.
  Context {V : Space} {I : Type} (sample : list I) (x : I -> V) (y : I -> R).

  Definition functional_margin (w : V) (b : R) : R :=
    minimum sample (fun i => y i * score w b (x i)).

  Definition geometric_margin (w : V) (b : R) : R := functional_margin w b / norm w.

  (** A tie errs, so a separator is strictly right on every example. *)
  Definition separates (w : V) (b : R) : Prop :=
    forall i, In i sample -> 0 < y i * score w b (x i).
End Definitions.

(** ** The minimum of a list *)

Lemma minimum_le {I} (l : list I) f i : In i l -> minimum l f <= f i.
Proof.
  induction l as [|j [|k l] IH]; [easy | intros [-> | []]; simpl; lra |].
  intros [-> | Hi]; [apply Rmin_l | exact (Rle_trans _ _ _ (Rmin_r _ _) (IH Hi))].
Qed.

Lemma minimum_attained {I} (l : list I) f : l <> [] -> exists i, In i l /\ minimum l f = f i.
Proof.
  induction l as [|j [|k l] IH]; [easy | exists j; simpl; auto | intros _].
  destruct IH as (i & Hi & E); [easy|].
  change (minimum (j :: k :: l) f) with (Rmin (f j) (minimum (k :: l) f)).
  apply Rmin_case; [exists j | exists i]; auto using in_eq, in_cons.
Qed.

Lemma minimum_scale {I} (l : list I) f g c :
  0 <= c -> (forall i, g i = c * f i) -> minimum l g = c * minimum l f.
Proof.
  intros Hc E. induction l as [|j [|k l] IH]; [simpl; ring | apply E |].
  change (Rmin (g j) (minimum (k :: l) g) = c * Rmin (f j) (minimum (k :: l) f)).
  rewrite IH, E. by_cases; nra.
Qed.

(** Finitely many positive numbers have a positive lower bound. *)
Lemma positive_floor {I} (l : list I) f :
  (forall i, In i l -> 0 < f i) -> exists floor, 0 < floor /\ forall i, In i l -> floor <= f i.
Proof.
  intros H. destruct l as [|j l]; [exists 1; split; [lra | easy]|].
  exists (minimum (j :: l) f). split; [|apply minimum_le].
  destruct (minimum_attained (j :: l) f) as (i & Hi & ->); [easy | auto].
Qed.

Lemma score_scale {V : Space} c (w : V) b x : score (c ⊙ w) (c * b) x = c * score w b x.
Proof. expand. ring. Qed.

(** ** Theorems *)

(** Scaling (w, b) by c > 0 scales the functional margin and leaves the geometric margin alone.

    Proof idea: both the scores and the norm grow by the factor c.

    @claim margin-definitions: Scaling (w, b) by c > 0 scales the functional margin and keeps the
    geometric one. *)
Theorem margin_scaling {V : Space} {I} (sample : list I) (x : I -> V) y w b c :
  0 < c -> 0 < ‖w‖² ->
  functional_margin sample x y (c ⊙ w) (c * b) = c * functional_margin sample x y w b /\
  geometric_margin sample x y (c ⊙ w) (c * b) = geometric_margin sample x y w b.
Proof.
  intros Hc Hw%norm_positive.
  assert (E : functional_margin sample x y (c ⊙ w) (c * b) = c * functional_margin sample x y w b).
  { apply minimum_scale; [lra|]. intros i. rewrite score_scale. ring. }
  split; [assumption|]. unfold geometric_margin. rewrite E, norm_scale by lra. field. lra.
Qed.

Example margin_scaling_example : satisfiable (@margin_scaling).
Proof. exists Line, R, [1; -1], (fun x => x), (fun x => x), 2, 0, 3. calculate. Qed.

(** The geometric margin of a separator is the distance from its plane to the nearest point: no
    example is nearer than that to any point p of the plane, and one example is exactly that far
    from one.

    Proof idea: the score of x is ⟨w, x - p⟩ ≤ ‖w‖ ‖x - p‖, with equality at the foot of the
    perpendicular.

    @claim margin-definitions: A separator's geometric margin is the distance from its plane to the
    nearest point. *)
Theorem margin_is_distance {V : Space} {I} (sample : list I) (x : I -> V) y w b :
  sample <> [] -> (forall i, In i sample -> is_label (y i)) -> 0 < ‖w‖² ->
  separates sample x y w b ->
  let gamma := geometric_margin sample x y w b in
  (forall i p, In i sample -> score w b p = 0 -> gamma <= norm (x i ⊖ p)) /\
  (exists i p, In i sample /\ score w b p = 0 /\ norm (x i ⊖ p) = gamma).
Proof.
  intros Hsample Hlabels Hw Hseparates gamma. pose proof (norm_positive w Hw) as Hnorm.
  assert (Hgamma : gamma * norm w = functional_margin sample x y w b)
    by (unfold gamma, geometric_margin; field; lra).
  split.
  - intros i p Hi Hp. apply (Rmult_le_reg_r (norm w)); [assumption|]. rewrite Hgamma.
    apply (Rle_trans _ _ _ (minimum_le _ _ i Hi)).
    assert (Hsame : norm (p ⊖ x i) = norm (x i ⊖ p)) by (unfold norm; now rewrite distance_sym).
    generalize Hp (inner_le_norms w (x i ⊖ p)) (inner_le_norms w (p ⊖ x i)). rewrite Hsame.
    expand. destruct (Hlabels i Hi) as [-> | ->]; lra.
  - destruct (minimum_attained sample (fun i => y i * score w b (x i)) Hsample) as (i & Hi & E).
    unfold functional_margin in Hgamma. rewrite E in Hgamma. specialize (Hseparates i Hi).
    assert (Hscore : score w b (x i) = y i * gamma * norm w)
      by (destruct (Hlabels i Hi) as [Hy | Hy]; rewrite Hy in *; lra).
    exists i, (x i ⊖ (y i * gamma / norm w) ⊙ w). repeat split; [assumption | |].
    + transitivity (score w b (x i) - y i * gamma / norm w * ‖w‖²); [expand; ring|].
      rewrite Hscore, <- norm_squared. field. lra.
    + apply sqrt_lem_1; [apply inner_nonneg | nra |]. expand. rewrite <- (norm_squared w).
      destruct (Hlabels i Hi) as [-> | ->]; field; lra.
Qed.

Example margin_is_distance_example : satisfiable (@margin_is_distance).
Proof. exists Line, R, [1; -1], (fun x => x), (fun x => x), 2, 0. calculate. Qed.
