package dev.caravan.model.json;

import java.lang.reflect.Constructor;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.module.SimpleModule;

/** Calls a record's constructor directly. Jackson adapts a method handle anew for each call, a third of its reading. */
final class RecordCreators extends ValueInstantiators.Base {
    static JacksonModule module() {
        return new SimpleModule("record creators") {
            @Override
            public void setupModule(SetupContext context) {
                context.addValueInstantiators(new RecordCreators());
            }
        };
    }

    @Override
    public ValueInstantiator modifyValueInstantiator(
            DeserializationConfig config, BeanDescription.Supplier type, ValueInstantiator usual) {
        return type.getBeanClass().isRecord()
                        && usual instanceof StdValueInstantiator standard
                        && standard.getWithArgsCreator() instanceof AnnotatedConstructor creator
                        && creator.getAnnotated().trySetAccessible()
                ? new Direct(standard, creator.getAnnotated())
                : usual;
    }

    private static final class Direct extends StdValueInstantiator {
        private final Constructor<?> constructor;

        Direct(StdValueInstantiator standard, Constructor<?> constructor) {
            super(standard);
            this.constructor = constructor;
        }

        @Override
        public Object createFromObjectWith(DeserializationContext context, Object[] components) {
            try {
                return constructor.newInstance(components);
            } catch (ReflectiveOperationException | IllegalArgumentException _) {
                // Jackson's own way fails too, and words the failure.
                return super.createFromObjectWith(context, components);
            }
        }
    }
}
