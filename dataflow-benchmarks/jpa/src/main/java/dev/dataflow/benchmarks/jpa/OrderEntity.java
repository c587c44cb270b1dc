package dev.dataflow.benchmarks.jpa;

import dev.dataflow.benchmarks.orders.Order;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
class OrderEntity {
    @Id
    long id;

    @Nullable
    String customer;

    int quantity;

    @Nullable
    BigDecimal price;

    @Nullable
    LocalDate orderedOn;

    @Nullable
    LocalDateTime updatedAt;

    boolean paid;

    @Nullable
    String note;

    static OrderEntity of(Order order) {
        OrderEntity entity = new OrderEntity();
        entity.id = order.id();
        entity.customer = order.customer();
        entity.quantity = order.quantity();
        entity.price = order.price();
        entity.orderedOn = order.orderedOn();
        entity.updatedAt = order.updatedAt();
        entity.paid = order.paid();
        entity.note = order.note();
        return entity;
    }
}
