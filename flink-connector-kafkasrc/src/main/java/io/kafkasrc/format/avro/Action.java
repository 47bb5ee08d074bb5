package io.kafkasrc.format.avro;

import java.util.List;

/** One step of Avro's plan for reading a writer's schema as the reader's: a view of its {@code Resolver.Action}. */
record Action(Mirror action) {

    static Action resolve(Mirror writer, Mirror reader) {
        return new Action(InstalledAvro.resolve(writer, reader));
    }

    /** The name of a {@code Resolver.Action.Type}, such as {@code PROMOTE}. */
    String kind() {
        return action.field("type").toString();
    }

    Mirror writer() {
        return action.field("writer");
    }

    Mirror reader() {
        return action.field("reader");
    }

    /** The name of the writer's {@code Schema.Type}, such as {@code LONG}. */
    String writerType() {
        return writer().call("getType").toString();
    }

    /** The size of a FIXED. */
    int fixedSize() {
        return writer().call("getFixedSize").as(Integer.class);
    }

    /** What to do with the branch of the reader's union that was chosen for the writer's type. */
    Action chosenBranch() {
        return new Action(action.field("actualAction"));
    }

    /** What to do with each branch of the writer's union. */
    List<Action> branches() {
        return actions("actions");
    }

    /** What to do with each item of an array or value of a map. */
    Action item() {
        return new Action(action.field("elementAction"));
    }

    /** What to do with each field of the writer's record. */
    List<Action> fields() {
        return actions("fieldActions");
    }

    /** The reader's fields: first those that the writer has, in its order, then those that take their defaults. */
    List<Mirror> readerFields() {
        return action.field("readerOrder").items();
    }

    /** The values of the reader's fields that take their defaults. */
    List<Mirror> defaults() {
        return action.field("defaults").items();
    }

    /** The reader's symbol for each of the writer's; null where it has none. */
    List<Mirror> symbols() {
        return action.field("values").items();
    }

    private List<Action> actions(String name) {
        return action.field(name).items().stream().map(Action::new).toList();
    }
}
