package dev.caravan.model.state;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/** The put of a whole record or, without one, a delete. It is written as the array of its three components. */
@JsonSerialize(using = Change.Writer.class)
@JsonDeserialize(using = Change.Reader.class)
public record Change<R extends Stored<R>>(
        Table<R> table, String key, @Nullable R record) {
    public static <R extends Stored<R>> Change<R> put(Table<R> table, R record) {
        return new Change<>(table, table.keyOf(record), record);
    }

    public static <R extends Stored<R>> Change<R> delete(Table<R> table, String key) {
        return new Change<>(table, key, null);
    }

    public Scope row() {
        return table.row(key);
    }

    static final class Writer extends ValueSerializer<Change<?>> {
        @Override
        public void serialize(Change<?> change, JsonGenerator out, SerializationContext context) {
            out.writeStartArray().writeString(change.table().name()).writeString(change.key());
            context.writeValue(out, change.record());
            out.writeEndArray();
        }
    }

    static final class Reader extends ValueDeserializer<Change<?>> {
        /** Jackson would set some of these up again for every record. */
        private final Map<Table<?>, ValueDeserializer<Object>> readers = new ConcurrentHashMap<>();

        @Override
        public Change<?> deserialize(JsonParser in, DeserializationContext context) {
            return read(Tables.named(in.nextStringValue()), in, context);
        }

        private <R extends Stored<R>> Change<R> read(Table<R> table, JsonParser in, DeserializationContext context) {
            String key = in.nextStringValue();
            Change<R> change = in.nextToken() == JsonToken.VALUE_NULL
                    ? delete(table, key)
                    : new Change<>(
                            table,
                            key,
                            table.type().cast(readerOf(table, context).deserialize(in, context)));
            in.nextToken();
            return change;
        }

        private ValueDeserializer<Object> readerOf(Table<?> table, DeserializationContext context) {
            return readers.computeIfAbsent(
                    table, _ -> context.findRootValueDeserializer(context.constructType(table.type())));
        }
    }
}
