(** * Sparse vectors

    A vector is a list of (index, value) with strictly rising indices. A dense row simply lists all
    its indices. *)

From Svmref Require Export Spaces Rationals.

(** ** Definitions *)

Definition sparse := list (nat * Q).

(** The real vector that a sparse one stands for. *)
Definition coordinates (v : sparse) : nat -> R := fun j => ∑ e ∈ v, delta (fst e) j * ⟦snd e⟧.

Definition less (i j : nat) : bool := match Nat.compare i j with Lt => true | _ => false end.

(** The indices rise strictly, from at least [from] to less than [columns]. *)
Fixpoint rising (from columns : nat) (v : sparse) : bool :=
  match v with
  | [] => true
  | (i, _) :: rest => less from (S i) && less i columns && rising (S i) columns rest
  end.

(** The dot product, by merging. *)
Fixpoint sparse_dot (u : sparse) : sparse -> Q :=
  fix merge v :=
    match u, v with
    | (i, a) :: u', (j, b) :: v' =>
        match Nat.compare i j with
        | Eq => qadd (a * b) (sparse_dot u' v')
        | Lt => sparse_dot u' v
        | Gt => merge v'
        end
    | _, _ => 0%Q
    end.

(** ** The merge is right *)

Lemma less_true i j : less i j = true <-> (i < j)%nat.
Proof. unfold less. destruct (Nat.compare_spec i j); split; (lia || easy). Qed.

Lemma rising_cons from columns i a v :
  rising from columns ((i, a) :: v) = true <->
  (from <= i < columns)%nat /\ rising (S i) columns v = true.
Proof. cbn [rising]. rewrite !andb_true_iff, !less_true. intuition lia. Qed.

Lemma rising_range from columns v e :
  rising from columns v = true -> In e v -> (from <= fst e < columns)%nat.
Proof.
  revert from. induction v as [|[i a] v IH]; [easy|].
  intros from [Hi Hv]%rising_cons [<- | He]; [assumption|]. specialize (IH _ Hv He). lia.
Qed.

Lemma coordinates_before from columns v j :
  rising from columns v = true -> (j < from)%nat -> coordinates v j = 0.
Proof.
  intros Hv Hj. apply sum_zero. intros e He. pose proof (rising_range _ _ _ e Hv He).
  rewrite delta_other by lia. ring.
Qed.

Lemma coordinates_cons i a v j : coordinates ((i, a) :: v) j = delta i j * ⟦a⟧ + coordinates v j.
Proof. reflexivity. Qed.

Lemma sparse_dot_entries columns u : forall v from from',
  rising from columns u = true -> rising from' columns v = true ->
  ⟦sparse_dot u v⟧ = ∑ e ∈ u, ⟦snd e⟧ * coordinates v (fst e).
Proof.
  induction u as [|[i a] u IHu]; [intros [|] ? ? _ _; apply real_integer|].
  intros v from from' [_ Hu]%rising_cons. revert from'.
  induction v as [|[j b] v IHv]; intros from' Hv.
  { rewrite sum_zero; [apply real_integer | intros; apply Rmult_0_r]. }
  pose proof (proj1 (rising_cons _ _ _ _ _) Hv) as [_ Hrest].
  (* The later entries of u do not meet an index j ≤ i. *)
  assert (Hskip : (j <= i)%nat -> ∑ e ∈ u, ⟦snd e⟧ * coordinates ((j, b) :: v) (fst e)
                                  = ∑ e ∈ u, ⟦snd e⟧ * coordinates v (fst e)).
  { intros Hj. apply sum_ext. intros e He. pose proof (rising_range _ _ _ e Hu He).
    rewrite coordinates_cons, delta_other by lia. ring. }
  cbn [sparse_dot sum fst snd] in *. rewrite coordinates_cons.
  destruct (Nat.compare_spec i j) as [-> | Hlt | Hgt].
  - to_reals. rewrite Hskip, (IHu v _ _ Hu Hrest), delta_same by lia.
    rewrite (coordinates_before _ _ v j Hrest) by lia. ring.
  - rewrite (IHu _ _ _ Hu Hv), delta_other, (coordinates_before _ _ v i Hrest) by lia. ring.
  - rewrite (IHv _ Hrest), Hskip, delta_other by lia. ring.
Qed.

Lemma sparse_dot_correct columns u v :
  rising 0 columns u = true -> rising 0 columns v = true ->
  ⟦sparse_dot u v⟧ = @inner (Rn columns) (coordinates u) (coordinates v).
Proof.
  intros Hu Hv. rewrite (sparse_dot_entries columns u v 0 0) by assumption. simpl.
  transitivity (∑ j ∈ seq 0 columns, ∑ e ∈ u, delta (fst e) j * (⟦snd e⟧ * coordinates v j)).
  - rewrite sum_swap. apply sum_ext. intros e He.
    now rewrite sum_delta by apply (rising_range _ _ _ e Hu He).
  - apply sum_ext. intros j _. unfold coordinates at 2. rewrite <- sum_scale_r. termwise. ring.
Qed.
