(** * Learners that change only on a mistake

    The perceptron and its variants, and Winnow, all have this shape. Their mistake bounds all come
    from an invariant, and their equivalences from a simulation. *)

From Svmref Require Export Examples.

(** ** Definitions *)

Record learner (State E : Type) := {
  errs : State -> E -> bool;
  update : State -> E -> State
}.
Arguments errs {State E}.
Arguments update {State E}.

Section Running.
  Context {State E : Type} (L : learner State E).

  (** The examples of a stream on which the learner errs, in order. *)
  Fixpoint mistakes (s : State) (stream : list E) : list E :=
    match stream with
    | [] => []
    | e :: rest => if errs L s e then e :: mistakes (update L s e) rest else mistakes s rest
    end.

  Definition step (s : State) (e : E) : State := if errs L s e then update L s e else s.

  Definition after (s : State) (stream : list E) : State := fold_left step stream s.

  (** The state before each example, and after the last. *)
  Fixpoint history (s : State) (stream : list E) : list State :=
    s :: match stream with [] => [] | e :: rest => history (step s e) rest end.

  (** ** Facts about any run *)

  Lemma after_cons s e stream : after s (e :: stream) = after (step s e) stream.
  Proof. reflexivity. Qed.

  Lemma after_app s front back : after s (front ++ back) = after (after s front) back.
  Proof. apply fold_left_app. Qed.

  Lemma mistakes_app s front back :
    mistakes s (front ++ back) = mistakes s front ++ mistakes (after s front) back.
  Proof.
    revert s. induction front as [|e front IH]; intros s; [reflexivity|].
    rewrite after_cons. unfold step. simpl. destruct (errs L s e); now rewrite IH.
  Qed.

  Lemma no_mistakes s stream :
    mistakes s stream = [] <-> forall e, In e stream -> errs L s e = false.
  Proof.
    induction stream as [|e stream IH]; simpl; [easy|]. destruct (errs L s e) eqn:He.
    - split; [easy|]. intros H. rewrite H in He; [easy | auto].
    - rewrite IH. split; [intros H e' [<- | He']|]; auto.
  Qed.

  (** To prove something of a run, show that each update keeps it. [done] lists the mistakes so
      far. *)
  Lemma invariant (holds : list E -> State -> Prop) start stream :
    holds [] start ->
    (forall done s e, In e stream -> holds done s -> errs L s e = true ->
                      holds (done ++ [e]) (update L s e)) ->
    holds (mistakes start stream) (after start stream).
  Proof.
    intros Hstart. induction stream as [|e stream IH] using rev_ind; intros Hkept; [assumption|].
    assert (Hbefore : holds (mistakes start stream) (after start stream))
      by (apply IH; auto using in_or_app).
    rewrite mistakes_app, after_app. simpl. unfold step. destruct (errs L _ e) eqn:He.
    - apply Hkept; auto using in_elt.
    - now rewrite app_nil_r.
  Qed.

  (** The same, when only the number of mistakes matters. *)
  Lemma counting_invariant (holds : R -> State -> Prop) start stream :
    holds 0 start ->
    (forall k s e, In e stream -> 0 <= k -> holds k s -> errs L s e = true ->
                   holds (k + 1) (update L s e)) ->
    holds (size (mistakes start stream)) (after start stream).
  Proof.
    intros Hstart Hkept. apply (invariant (fun done => holds (size done))); [assumption|].
    intros done s e He H Herrs. rewrite size_app. apply Hkept; auto using size_nonneg.
  Qed.

  (** Deleting the steps without an update changes nothing. *)
  Lemma only_mistakes_matter s stream :
    mistakes s (mistakes s stream) = mistakes s stream /\
    after s (mistakes s stream) = after s stream.
  Proof.
    revert s. induction stream as [|e stream IH]; intros s; [easy|]. simpl. unfold step at 1.
    destruct (errs L s e) eqn:He; [|apply IH].
    simpl. unfold step. rewrite He. destruct (IH (update L s e)) as [-> ?]. easy.
  Qed.
End Running.

(** Two learners whose states stay related make the same mistakes. *)
Lemma simulation {S T E} (L : learner S E) (L' : learner T E) (related : S -> T -> Prop) stream :
  (forall s t e, In e stream -> related s t ->
     errs L s e = errs L' t e /\ related (update L s e) (update L' t e)) ->
  forall s t, related s t ->
    mistakes L s stream = mistakes L' t stream /\ related (after L s stream) (after L' t stream).
Proof.
  induction stream as [|e stream IH]; intros Hstep s t Hrelated; [easy|].
  specialize (IH (fun s t e He => Hstep s t e (in_cons _ _ _ He))).
  destruct (Hstep s t e (in_eq _ _) Hrelated) as [Hsame Hnext].
  rewrite !after_cons. unfold step. simpl. rewrite Hsame. destruct (errs L' t e); [|auto].
  now destruct (IH _ _ Hnext) as [-> ?].
Qed.

(** ** Conservative learners *)

(** A learner with mistake bound M on all streams from a support visits at most M + 1 hypotheses;
    and once it has made M mistakes, it is right on the whole support.

    Proof idea: a new hypothesis takes a mistake. If the last one erred anywhere, that example
    would be mistake M + 1.

    @claim conservative-learner: With mistake bound M it visits at most M + 1 hypotheses, and the
    one after M mistakes errs nowhere on the support. *)
Theorem conservative_learner {State E} (L : learner State E) start (support : E -> Prop) M stream :
  (forall stream, Forall support stream -> (length (mistakes L start stream) <= M)%nat) ->
  Forall support stream ->
  (exists visited, (length visited <= M + 1)%nat /\ incl (history L start stream) visited) /\
  (length (mistakes L start stream) = M ->
   forall e, support e -> errs L (after L start stream) e = false).
Proof.
  intros Hbound Hstream. split.
  - assert (Hfew : forall stream s, exists later,
      length later = length (mistakes L s stream) /\ incl (history L s stream) (s :: later)).
    { clear. induction stream as [|e stream IH]; intros s; [exists []; auto using incl_refl|].
      destruct (IH (step L s e)) as (later & Hlength & Hincl). simpl. unfold step in *.
      destruct (errs L s e); [exists (update L s e :: later) | exists later]; simpl;
        auto using incl_cons, in_eq, incl_tl. }
    destruct (Hfew stream start) as (later & Hlength & Hincl). exists (start :: later).
    specialize (Hbound stream Hstream). simpl. split; [lia | assumption].
  - intros Hall e He. destruct (errs L _ e) eqn:Herrs; [|reflexivity].
    assert (Hlonger : Forall support (stream ++ [e])) by (apply Forall_app; auto).
    apply Hbound in Hlonger. rewrite mistakes_app, app_length in Hlonger. simpl in Hlonger.
    rewrite Herrs in Hlonger. simpl in Hlonger. lia.
Qed.

(** A learner that guesses "no" until its one mistake teaches it "yes". *)
Definition quick_learner : learner bool bool := {| errs s _ := negb s; update _ _ := true |}.

Lemma quick_learner_bound stream : (length (mistakes quick_learner false stream) <= 1)%nat.
Proof.
  destruct stream as [|e stream]; simpl; [lia|].
  now rewrite (proj2 (no_mistakes quick_learner true stream)).
Qed.

Example conservative_learner_example : satisfiable (@conservative_learner).
Proof.
  exists bool, bool, quick_learner, false, (fun _ => True), 1%nat, [true; false].
  auto 6 using quick_learner_bound.
Qed.
