package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.queue.ChangeQueue.Note;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import dev.dataflow.value.JsonText;

/**
 * A change that a subscriber refused or postponed, as the queue keeps it. Every later change of the id is merged into it, so that delivering
 * it, however late, undoes none of them.
 *
 * @param postponed how often in a row the subscriber has put it off
 * @param due {@link ChangeQueue#NEVER} if it failed; reviving it changes the queue's copy of this time only
 */
record UndeliveredChange(MergedChange entry, String reason, int postponed, long due) {

    static UndeliveredChange read(String body) {
        return JsonText.MAPPER.readValue(body, UndeliveredChange.class);
    }

    Note note() {
        return new Note(Shelf.UNDELIVERED, entry.id(), due, JsonText.write(this));
    }
}
