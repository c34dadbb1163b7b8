(** * Sauer's lemma

    A family that shatters no d + 1 of N points gives them at most Φ_d(N) = ∑_(i ≤ d) C(N, i)
    labellings. A labelling is a list of N booleans, and a family is a test on such lists. *)

From Svmref Require Export Polynomial.
#[local] Open Scope nat_scope.

(** ** Definitions *)

Definition family := list bool -> bool.

Definition starting (first : bool) (F : family) : family := fun rest => F (first :: rest).

(** How many of the 2^N labellings are in the family. *)
Fixpoint members (N : nat) (F : family) : nat :=
  match N with
  | O => if F [] then 1 else 0
  | S n => members n (starting true F) + members n (starting false F)
  end.

(** The labels at the places that [chosen] marks. *)
Fixpoint restrict (chosen labels : list bool) : list bool :=
  match chosen, labels with
  | true :: chosen', y :: labels' => y :: restrict chosen' labels'
  | false :: chosen', _ :: labels' => restrict chosen' labels'
  | _, _ => []
  end.

(** Some k of the N points get all their 2^k labellings. *)
Definition shatters (N : nat) (F : family) (k : nat) : Prop :=
  exists chosen, length chosen = N /\
    forall wanted, length wanted = k ->
      exists labels, length labels = N /\ F labels = true /\ restrict chosen labels = wanted.

(** ∑_(i < k) C(N, i), so that Φ_d(N) is [subsets_below (d + 1) N]. *)
Fixpoint subsets_below (k N : nat) : nat :=
  match k with O => 0 | S i => subsets_below i N + choose N i end.

(** ** Removing the first point *)

Definition either (F : family) : family := fun rest => F (true :: rest) || F (false :: rest).
Definition both (F : family) : family := fun rest => F (true :: rest) && F (false :: rest).

Lemma members_union N : forall F G,
  members N F + members N G
  = members N (fun l => F l || G l) + members N (fun l => F l && G l).
Proof.
  induction N as [|N IH]; intros F G; simpl; [now destruct (F []), (G [])|].
  generalize (IH (starting true F) (starting true G)) (IH (starting false F) (starting false G)).
  unfold starting. lia.
Qed.

Lemma members_le N : forall F G, (forall l, F l = true -> G l = true) -> members N F <= members N G.
Proof.
  induction N as [|N IH]; intros F G H; simpl.
  - specialize (H []). destruct (F []); [now rewrite H | lia].
  - apply Nat.add_le_mono; apply IH; intros l; apply H.
Qed.

Lemma subsets_pascal k N : subsets_below k (S N) = subsets_below k N + subsets_below (pred k) N.
Proof.
  induction k as [|[|k] IH]; [reflexivity | now destruct N |].
  change (subsets_below (S (S k)) (S N)) with (subsets_below (S k) (S N) + choose (S N) (S k)).
  rewrite IH. simpl. lia.
Qed.

Lemma either_shatters N F k : shatters N (either F) k -> shatters (S N) F k.
Proof.
  intros (chosen & <- & H). exists (false :: chosen). split; [reflexivity|].
  intros wanted (labels & Hlength & [HF | HF]%orb_true_iff & Hwanted)%H;
    [exists (true :: labels) | exists (false :: labels)]; simpl; auto.
Qed.

Lemma both_shatters N F k : shatters N (both F) (pred k) -> shatters (S N) F k.
Proof.
  intros (chosen & <- & H). destruct k as [|k].
  - apply either_shatters. exists chosen. split; [reflexivity|]. unfold either.
    intros wanted (labels & ? & [HF _]%andb_true_iff & ?)%H. exists labels. now rewrite HF.
  - exists (true :: chosen). split; [reflexivity|]. intros [|y wanted] [= Hk].
    destruct (H wanted Hk) as (labels & Hlength & [? ?]%andb_true_iff & <-).
    exists (y :: labels). destruct y; simpl; auto.
Qed.

(** ** The theorem *)

(** A family that shatters no k of N points has at most ∑_(i < k) C(N, i) members.

    Proof idea: forget the first point. The labellings of the rest shatter no k points, and those
    that occur with both first labels shatter no k - 1. Pascal's rule adds the two counts.

    @claim sauer-lemma: VC dimension d allows at most Φ_d(N) labellings of N points. *)
Theorem sauer_lemma N F k : ~ shatters N F k -> members N F <= subsets_below k N.
Proof.
  revert F k. induction N as [|N IH]; intros F k Hsmall.
  - simpl. destruct (F []) eqn:HF; [|lia]. destruct k as [|k].
    + destruct Hsmall. exists []. split; [reflexivity|]. intros [|] [=]. now exists [].
    + clear. induction k; simpl in *; lia.
  - cbn [members]. rewrite members_union, subsets_pascal.
    apply Nat.add_le_mono; apply IH; contradict Hsmall; auto using either_shatters, both_shatters.
Qed.

(** The family that labels every point + shatters not even one. *)
Example sauer_lemma_example : satisfiable (@sauer_lemma).
Proof.
  exists 1, (hd false), 1. split; [|trivial]. intros (chosen & _ & H).
  destruct (H [false] eq_refl) as ([|y [|]] & [=] & Hy & Hwanted). simpl in Hy. subst y.
  now destruct chosen as [|[|] [|[|]]].
Qed.
