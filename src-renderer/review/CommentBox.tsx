import { Trash2 } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { IconButton } from '../ui/IconButton';
import { isWritten, placeOf } from './comments';
import { lineOf, showHidden } from './patch';
import type { Row } from './rows';
import type { ReviewSession } from './session';

const MAX_LENGTH = 20_000;

interface Props {
  session: ReviewSession;
  row: Row & { kind: 'comment' };
  /** Gives the keyboard back to the list. */
  onDone(this: void): void;
}

/** A draft is always open for editing, and is saved as it is typed. */
export function CommentBox({ session, row: { comment, anchor }, onDone }: Props): ReactNode {
  const { id, path, quote } = comment;
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (session.state.editing !== id) return;
    session.store.setState({ editing: null });
    field.current?.focus();
  }, [session, id]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' && !(event.key === 'Enter' && event.ctrlKey)) return;
    if (!isWritten(comment)) session.removeComment(id);
    onDone();
  };
  const place = placeOf({ ...comment, line: anchor ? lineOf(anchor) : comment.line });
  return (
    <div className="review-comment">
      <div className="review-comment-head">
        <span>
          {anchor
            ? `Draft, on ${place}`
            : `Draft, on ${showHidden(path)}, ${place}, no longer shown as it was`}
        </span>
        <IconButton
          icon={Trash2}
          size={13}
          label="Delete this comment"
          onClick={() => {
            session.removeComment(id);
            onDone();
          }}
        />
      </div>
      {!anchor && <pre>{quote.join('\n')}</pre>}
      <textarea
        ref={field}
        className="input"
        aria-label={`Comment on ${showHidden(path)}, ${place}`}
        placeholder="What should the agent change?"
        maxLength={MAX_LENGTH}
        value={comment.text}
        onChange={({ target: { value: text } }) =>
          session.changeNotes(({ comments }) => ({
            comments: comments.map((each) => (each.id === id ? { ...each, text } : each)),
          }))
        }
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
