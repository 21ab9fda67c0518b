package dev.caravan.model.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.caravan.model.job.TaskGroup;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * How records map to documents. Only a record's components are written. On reading, a text, list, map, duration,
 * number or flag that is null or missing is empty, zero or false; only nested records, instants and boxes can be null.
 */
public final class Json {
    /** The HTTP API's JSON. */
    public static final JsonMapper API = api(JsonMapper.builder()).build();

    private Json() {}

    /** Sets a builder up for the API: keys match in any letter case, and instants are written in RFC 3339. */
    public static JsonMapper.Builder api(JsonMapper.Builder builder) {
        return common(builder)
                .addModule(new SimpleModule("mount flags")
                        .addSerializer(TaskGroup.MountOptions.class, new ShownMountOptions()))
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
    }

    /** Sets a builder up for storage and transport, which leave out whatever reads back the same when missing. */
    public static <M extends ObjectMapper, B extends MapperBuilder<M, B>> B compact(B builder) {
        common(builder)
                .addModule(new SimpleModule("instants").addSerializer(Instant.class, new Times.InstantAsNanos()))
                .changeDefaultPropertyInclusion(_ -> JsonInclude.Value.construct(Include.NON_EMPTY, Include.ALWAYS));
        for (Class<?> primitive : List.of(int.class, long.class, boolean.class)) {
            builder.withConfigOverride(
                    primitive,
                    type -> type.setIncludeAsProperty(JsonInclude.Value.construct(Include.NON_DEFAULT, null)));
        }
        return builder;
    }

    /** The key under which a record's component appears. */
    public static String keyOf(RecordComponent component) {
        JsonProperty given = component.getAccessor().getAnnotation(JsonProperty.class);
        return given == null || given.value().isEmpty() ? new ApiNames().translate(component.getName()) : given.value();
    }

    private static <M extends ObjectMapper, B extends MapperBuilder<M, B>> B common(B builder) {
        for (Class<?> emptiable : List.of(String.class, List.class, Map.class)) {
            builder.withConfigOverride(
                    emptiable, type -> type.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        }
        return builder.propertyNamingStrategy(new ApiNames())
                .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
                .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
                .changeDefaultVisibility(visible -> visible.withIsGetterVisibility(Visibility.NONE))
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .addModule(RecordCreators.module())
                .addModule(new SimpleModule("times")
                        .addSerializer(Duration.class, new Times.DurationAsNanos())
                        .addDeserializer(Duration.class, new Times.DurationReader())
                        .addDeserializer(Instant.class, new Times.InstantReader()));
    }
}
